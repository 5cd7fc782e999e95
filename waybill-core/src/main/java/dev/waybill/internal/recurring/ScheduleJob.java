package dev.waybill.internal.recurring;

import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.Threading;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.publish.Publisher;
import dev.waybill.internal.store.RecurringStore;
import dev.waybill.internal.store.RecurringStore.Progress;
import dev.waybill.internal.store.RecurringStore.Row;
import dev.waybill.internal.store.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes the occurrences of this node's schedules. The package's comment has the protocol. */
public final class ScheduleJob {

    private static final Logger log = LoggerFactory.getLogger(ScheduleJob.class);

    private static final Duration HEARTBEAT = RecurringStore.UNATTENDED_AFTER.dividedBy(5);
    private static final Duration WHILE_LOCKED = Duration.ofMillis(200);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(1);

    private final List<Served> schedules;
    private final Store store;
    private final RecurringStore rows;
    private final Connections connections;
    private final Publisher publisher;
    private final Duration poll;
    private final Trouble trouble = new Trouble("read the schedules");
    private final Loop loop;
    private volatile boolean stopping;

    /** After an outage every row looks unattended, until its own nodes are back too. */
    private long trustsSilenceFrom = System.nanoTime();

    public ScheduleJob(
            List<Recurrence> own,
            Store store,
            Connections connections,
            Publisher publisher,
            Duration pollInterval,
            Threading threading) {
        this.schedules = own.stream().map(Served::new).toList();
        this.store = store;
        this.rows = store.recurring();
        this.connections = connections;
        this.publisher = publisher;
        this.poll = shorter(pollInterval, HEARTBEAT);
        this.loop = threading.loop("schedules", this::step);
    }

    /** Commits. Gives a row to each that has none, so that its occurrences count from now. */
    public static void register(List<Recurrence> own, Store store, Connection connection) throws SQLException {
        store.dialect().transaction(connection, () -> addMissing(own, store, connection));
    }

    /** Returns all rows. */
    private static List<Row> addMissing(List<Recurrence> own, Store store, Connection connection) throws SQLException {
        RecurringStore rows = store.recurring();
        List<Row> known = rows.all(connection);
        List<Recurrence> added =
                own.stream().filter(each -> find(known, each).isEmpty()).toList();
        for (Recurrence each : added) {
            Instant first = each.timetable().after(store.subscriptions().now(connection));
            rows.add(
                    connection,
                    each.name(),
                    each.definition(),
                    new Progress(first, each.timetable().offsetAt(first), null));
        }
        return added.isEmpty() ? known : rows.all(connection);
    }

    public void start() {
        if (!schedules.isEmpty()) {
            loop.start();
        }
    }

    public void beginStop() {
        stopping = true;
        loop.wake();
    }

    public void stop() {
        beginStop();
        loop.awaitEnd(STOP_PATIENCE, () -> {});
    }

    private long step() {
        if (stopping) {
            return Loop.DONE;
        }
        Duration wait = poll;
        try {
            List<Recurrence> own = schedules.stream().map(each -> each.own).toList();
            // A failover or a restore may have taken a row.
            List<Row> known = commit(connection -> addMissing(own, store, connection));
            long read = System.nanoTime();
            for (Served each : schedules) {
                wait = shorter(wait, each.serve(find(known, each.own).orElseThrow()));
            }
            trouble.succeeded();
            return wait.toNanos() - (System.nanoTime() - read);
        } catch (SQLException | RuntimeException | Error e) {
            if (!stopping) {
                trouble.failed(e);
            }
            trustsSilenceFrom = System.nanoTime() + RecurringStore.UNATTENDED_AFTER.toNanos();
            return poll.toNanos();
        }
    }

    /** Each has a session of its own, whose end rolls back what failed. */
    private <T> T commit(RetryingSession.Batch<T> work) throws SQLException {
        try (Session session = connections.open(Connections.PATIENCE)) {
            return store.dialect().transaction(session.connection(), () -> work.run(session.connection()));
        }
    }

    private static Optional<Row> find(List<Row> rows, Recurrence own) {
        return rows.stream().filter(row -> row.name().equals(own.name())).findFirst();
    }

    private static Duration shorter(Duration one, Duration other) {
        return Collections.min(List.of(one, other));
    }

    private final class Served {

        final Recurrence own;
        private final Trouble publishing;

        /** Whether this node is yet to put its definition in force. */
        private boolean claiming = true;

        Served(Recurrence own) {
            this.own = own;
            this.publishing = new Trouble("publish the schedule " + own.name());
        }

        /** Returns how long after the row was read it should be read again. */
        Duration serve(Row seen) throws SQLException {
            boolean inForce = seen.definition().equals(own.definition());
            claiming = !inForce && (claiming || (seen.unattended() && System.nanoTime() - trustsSilenceFrom >= 0));
            if (!inForce && !claiming) {
                return poll;
            }
            if (seen.seen().plus(HEARTBEAT).isBefore(seen.now())) {
                // Apart from the turn, or a schedule that cannot be published would look unattended.
                commit(connection -> rows.attend(connection, own.name()));
            }
            boolean due = !seen.next().isAfter(seen.now());
            if (seen.requested() != null || (due ? !seen.paused() : claiming)) {
                return takeTurn();
            }
            return due ? poll : Duration.between(seen.now(), seen.next());
        }

        private Duration takeTurn() {
            try {
                Optional<Turn> done = commit(this::turn);
                publishing.succeeded();
                done.ifPresent(this::committed);
                return done.isPresent() ? Duration.ZERO : WHILE_LOCKED;
            } catch (SQLException | RuntimeException e) {
                if (!stopping) {
                    publishing.failed(e);
                }
                return poll;
            }
        }

        private Optional<Turn> turn(Connection connection) throws SQLException {
            Row row = rows.tryLock(connection, own.name()).orElse(null);
            if (row == null || !(claiming || row.definition().equals(own.definition()))) {
                return Optional.empty();
            }
            Turn turn = new Turn(own, row);
            publisher.publishOn(connection, turn.events);
            for (Turn.Note note : turn.notes) {
                store.actions().add(connection, "waybill", note.action(), own.name(), note.detail(), "");
            }
            rows.endTurn(connection, own.name(), turn.definition(), turn.progress());
            return Optional.of(turn);
        }

        private void committed(Turn turn) {
            claiming = !turn.definition().equals(own.definition());
            turn.notes.forEach(note -> log.warn("The schedule {}: {}: {}.", own.name(), note.action(), note.detail()));
        }
    }
}
