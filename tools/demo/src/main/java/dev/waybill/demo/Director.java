package dev.waybill.demo;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Waybill;
import dev.waybill.examples.ledger.Ledger;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run, from empty tables to the audit. */
final class Director {

    private static final long MIN_PAUSE_MILLIS = 50;

    private final Settings settings;
    private final DemoSchema schema;
    private final Screen screen;
    private final Interruption interruption;
    private final Fleet fleet;
    private final Killer killer;

    Director(Settings settings, DemoSchema schema, Screen screen, Interruption interruption) {
        this.settings = settings;
        this.schema = schema;
        this.screen = screen;
        this.interruption = interruption;
        fleet = new Fleet(schema, settings);
        killer = new Killer(settings, fleet, screen);
    }

    Report run() throws SQLException, IOException, InterruptedException {
        screen.say(String.format(
                Locale.ROOT,
                "%s: events %d, workers %d, kills %d, seed %d%n",
                settings.naive() ? "Without an outbox" : "With Waybill",
                settings.events(),
                Fleet.SIZE,
                settings.kills(),
                settings.seed()));
        try (HikariDataSource pool = schema.pool(4);
                Connection connection = pool.getConnection()) {
            prepare(connection);
            if (settings.naive()) {
                return perform(connection, null);
            }
            // This node creates Waybill's tables and serves the operator. Delivering is left to those who get killed.
            try (Waybill waybill =
                    Ledger.builder(pool).schema(schema.name()).publishOnly().start()) {
                return perform(connection, new Operator(waybill.operations(), settings, screen));
            }
        }
    }

    private void prepare(Connection connection) throws SQLException, IOException {
        // Tables are made outside the transaction, which they would commit on MySQL.
        Ledger.createTables(connection);
        connection.setAutoCommit(false);
        settings.workload().prepare(connection);
        if (settings.naive()) {
            // A plain call has no retry, so the bad event would be lost. Leave it out: every loss is then a kill's.
            Workload.openMissingAccount(connection);
        }
        connection.commit();
        connection.setAutoCommit(true);
        schema.dialect().createTasks(connection, settings.events());
    }

    private Report perform(Connection connection, @Nullable Operator operator)
            throws SQLException, IOException, InterruptedException {
        screen.startClock();
        Optional<String> problem;
        try (fleet) {
            fleet.start();
            problem = supervise(connection, operator);
        }
        return new Report(
                settings,
                Audit.of(connection, schema.dialect()),
                killer.done(),
                operator != null && operator.landedTheBadEvent(),
                screen.elapsed(),
                problem);
    }

    /** Returns when the work is done, or with the reason why it never will be. */
    private Optional<String> supervise(Connection connection, @Nullable Operator operator)
            throws SQLException, IOException, InterruptedException {
        boolean finishAllowed = false;
        long furthest = -1;
        Duration advancedAt = Duration.ZERO;
        while (true) {
            interruption.check();
            Duration began = screen.elapsed();
            Progress progress = Progress.read(connection);
            Duration counting = screen.elapsed().minus(began);
            killer.killIfDue(connection, progress);
            if (killer.finished() && !finishAllowed) {
                TaskQueue.allowFinish(connection);
                finishAllowed = true;
            }
            if (operator != null) {
                operator.attend(connection, progress);
            }
            screen.progress(settings, progress, killer.done());
            // Without an outbox there is no backlog to wait for.
            if (progress.published() >= settings.events()
                    && (operator == null || (operator.landedTheBadEvent() && allApplied(connection, progress)))) {
                return Optional.empty();
            }

            Optional<String> death = fleet.unplannedDeath();
            if (death.isPresent()) {
                return death;
            }
            // Effects beyond the events are repeats, and endless repeats are no progress.
            long reached = progress.published() + Math.min(progress.effects(), progress.published()) + killer.done();
            if (reached > furthest) {
                furthest = reached;
                advancedAt = began;
            } else if (began.minus(advancedAt).compareTo(settings.patience()) > 0) {
                return Optional.of("Nothing moved for " + settings.patience().toSeconds() + " s.");
            }
            // Counting a large run must not take the database from the workers.
            Thread.sleep(Math.max(MIN_PAUSE_MILLIS, Math.min(5 * counting.toMillis(), 1000)));
        }
    }

    private boolean allApplied(Connection connection, Progress progress) throws SQLException {
        return progress.effects() >= progress.published()
                && Audit.of(connection, schema.dialect()).lost() == 0;
    }
}
