package dev.waybill.demo;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * How a run ended, for people and for scripts.
 *
 * @param problem why the run stopped early, if it did
 */
record Report(
        Settings settings,
        Audit audit,
        int kills,
        boolean failedEventLanded,
        Duration elapsed,
        Optional<String> problem) {

    boolean passed() {
        return problem.isEmpty() && audit.passed();
    }

    Map<String, Object> fields() {
        Map<String, Object> fields = new HashMap<>();
        fields.put("passed", passed());
        fields.put("naive", settings.naive());
        fields.put("seed", settings.seed());
        fields.put("kills", kills);
        fields.put("failedEventLanded", failedEventLanded);
        fields.put("seconds", BigDecimal.valueOf(elapsed.toMillis(), 3));
        fields.put("published", audit.published());
        fields.put("applied", audit.applied());
        fields.put("lost", audit.lost());
        fields.put("duplicated", audit.duplicated());
        fields.put("outOfOrder", audit.outOfOrder());
        fields.put("unexplained", audit.unexplained());
        fields.put("debits", audit.debits());
        fields.put("credits", audit.credits());
        fields.put("debitsEqualCredits", audit.debitsEqualCredits());
        fields.put("unbalancedEntries", audit.unbalancedEntries());
        fields.put("wrongBalances", audit.wrongBalances());
        fields.put("wrongStock", audit.wrongStock());
        problem.ifPresent(text -> fields.put("problem", text));
        return fields;
    }

    String text() {
        return "\nAudit, in plain SQL over the business tables\n"
                + row("events published", audit.published(), "")
                + row("applied", audit.applied(), "")
                + mustBeZero("lost", audit.lost())
                + mustBeZero("duplicated", audit.duplicated())
                + mustBeZero("out of order", audit.outOfOrder())
                + mustBeZero("effects without an event", audit.unexplained())
                + mustHold(
                        "debits equal credits",
                        audit.unbalancedEntries(),
                        String.format(Locale.ROOT, "%,.2f and %,.2f", audit.debits(), audit.credits()))
                + mustHold("balances match the journal", audit.wrongBalances(), "")
                + mustHold("stock matches its movements", audit.wrongStock(), "")
                + "\n" + verdict() + "\n";
    }

    private String verdict() {
        if (problem.isPresent()) {
            return "FAILED: the run stopped early, so events that still waited count as lost.\n" + problem.get();
        }
        String killed = kills + (kills == 1 ? " kill" : " kills");
        if (settings.naive()) {
            return naiveVerdict(killed);
        }
        return passed()
                ? "PASSED: after " + killed
                        + ", every event was applied exactly once and in order.\nTo see the same work without an outbox, add --naive."
                : "FAILED after " + killed + ". This should never happen: please report it, with the seed "
                        + settings.seed() + ".";
    }

    private String naiveVerdict(String killed) {
        if (passed()) {
            return "PASSED, by luck: no kill fell between a commit and the call after it.\nTry more --events and --kills.";
        }
        return "FAILED after " + killed + ", as code without an outbox does."
                + (audit.lost() == 0
                        ? ""
                        : "\nLost: a worker died between its commit and the end of the call after it,\nand nothing remembered that the call was owed.")
                + (audit.outOfOrder() == 0 ? "" : "\nOut of order: two such calls raced, which takes no kill at all.");
    }

    private static String mustBeZero(String label, long count) {
        return row(label, count, count == 0 ? "" : "<-- should be 0");
    }

    private static String mustHold(String label, long exceptions, String detail) {
        return exceptions == 0
                ? row(label, "yes", detail)
                : row(label, "NO", "<-- " + exceptions + " wrong  " + detail);
    }

    private static String row(String label, Object value, String remark) {
        return String.format(Locale.ROOT, "  %-28s %7s   %s", label, value, remark)
                        .stripTrailing() + "\n";
    }
}
