package dev.waybill.cli.doctor;

import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.Finding;
import dev.waybill.cli.status.Finding.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Wording that both databases share. */
final class Findings {

    /** One check. */
    interface Look {
        List<Finding> run() throws SQLException;
    }

    private Findings() {}

    static List<Finding> orOk(List<Finding> found, String check, String text) {
        return found.isEmpty() ? List.of(Level.OK.of(check, text)) : found;
    }

    static Finding ofGrants(String role, List<String> mend) {
        return mend.isEmpty()
                ? Level.OK.of(ServerChecks.GRANTS, role + " has all that a node needs.")
                : new Finding(
                        ServerChecks.GRANTS,
                        Level.PROBLEM,
                        role + " lacks privileges that a node needs. As the owner, run:",
                        mend);
    }

    static List<Finding> ofInconsistencies(List<Catalog.Row> rows) {
        return orOk(
                rows.stream().map(Findings::ofInconsistency).toList(),
                ServerChecks.CONSISTENCY,
                "No subscription is past the end of the log, and no sequence is behind its table.");
    }

    private static Finding ofInconsistency(Catalog.Row row) {
        String name = Escape.name(row.text(1));
        return row.text(0).isEmpty()
                ? Level.PROBLEM.of(
                        ServerChecks.CONSISTENCY,
                        "The sequence of " + name + " is at " + row.text(3) + ", although " + row.text(2)
                                + " has been used, as after a move to another database. Start a node, which mends it.")
                : Level.PROBLEM.of(
                        ServerChecks.CONSISTENCY,
                        name + " has reached position " + row.text(2) + ", but the log ends at " + row.text(3)
                                + ". The tables were not copied at one moment, so events may be lost. Copy them again"
                                + " if you can. Otherwise start a node, which moves the subscription back.");
    }

    /** It leaves out the transaction's SQL, which may hold anyone's data. */
    static Finding ofTransaction(String session, String who, long seconds, boolean writes, long blocked, String end) {
        String harm = blocked > 0
                ? "It blocks " + Words.count(blocked, "other session")
                : "It keeps old rows from being cleaned up"
                        + (writes ? ", and holds any key that it has published on" : "");
        return (blocked > 0 ? Level.PROBLEM : Level.WARNING)
                .of(
                        ServerChecks.TRANSACTIONS,
                        "Session " + session + " (" + who + ") has had a transaction open for "
                                + Words.duration(Duration.ofSeconds(seconds)) + ". " + harm
                                + ". Let it finish, or roll it back:",
                        end);
    }
}
