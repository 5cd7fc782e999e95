package dev.waybill.demo;

import dev.waybill.FailedEvent;
import dev.waybill.Operations;
import dev.waybill.examples.ledger.Ledger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Plays the person who finds the bad event FAILED, mends its cause and retries it. */
final class Operator {

    private enum Stage {
        WATCHING,
        SEEN,
        RETRIED,
        LANDED
    }

    private final Operations operations;
    private final Screen screen;
    /** Late enough for other events to be seen passing the failed one. */
    private final long mendAtPublished;

    private Stage stage = Stage.WATCHING;
    private long effectsWhenSeen;

    Operator(Operations operations, Settings settings, Screen screen) {
        this.operations = operations;
        this.screen = screen;
        mendAtPublished = settings.events() * 3L / 5;
    }

    boolean landedTheBadEvent() {
        return stage == Stage.LANDED;
    }

    void attend(Connection connection, Progress progress) throws SQLException {
        if (stage == Stage.WATCHING) {
            badEvent().ifPresent(failed -> show(failed, progress));
        } else if (stage == Stage.SEEN && progress.published() >= mendAtPublished) {
            mend(connection, progress);
        } else if (stage == Stage.RETRIED && unposted(connection).isEmpty()) {
            screen.note("The retried event has landed, and nothing waits behind it.");
            stage = Stage.LANDED;
        } else if (stage == Stage.RETRIED) {
            // Someone at the dashboard may have it running just now, from before the account was opened.
            badEvent().ifPresent(operations::retry);
        }
    }

    private void show(FailedEvent failed, Progress progress) {
        screen.note(
                "FAILED: " + failed.event().type() + " for " + failed.event().key() + ", in the listener "
                        + failed.subscription() + ":",
                failed.error().lines().findFirst().orElse("").replaceFirst("^dev\\.waybill\\.", ""));
        effectsWhenSeen = progress.effects();
        stage = Stage.SEEN;
    }

    private void mend(Connection connection, Progress progress) throws SQLException {
        List<String> waiting = unposted(connection).stream().skip(1).toList();
        screen.note(
                "Waiting behind the FAILED event: "
                        + (waiting.isEmpty() ? "nothing" : String.join(", ", waiting) + " of " + Workload.BAD_INVOICE)
                        + ".",
                "Other events applied meanwhile: " + (progress.effects() - effectsWhenSeen) + ".",
                "Opening account " + Workload.UNOPENED_ACCOUNT + ", then calling waybill.operations().retry(event).");
        Workload.openMissingAccount(connection);
        stage = Stage.RETRIED;
    }

    private Optional<FailedEvent> badEvent() {
        return operations.failed(Ledger.JOURNAL_LISTENER, 10).stream()
                .filter(failed -> Workload.BAD_INVOICE.equals(failed.event().key()))
                .findFirst();
    }

    /** The bad invoice's payments that are not in the journal, from the bad one on. */
    private static List<String> unposted(Connection connection) throws SQLException {
        return Sql.texts(connection, """
                SELECT id FROM payment p
                WHERE invoice_id = ?
                  AND NOT EXISTS (SELECT 1 FROM journal_entry WHERE document_type = 'payment' AND document_id = p.id)
                ORDER BY number""", Workload.BAD_INVOICE);
    }
}
