package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What only a node under test does. No other node may be at work on the tables. */
public record ManualStore(Dialect db) {

    /** The tables of events and subscriptions, without their prefix. */
    private static final List<String> TABLES = Stream.concat(
                    TableNames.GROWING.stream(),
                    Stream.of("recurring", "cursor", "subscription_type", "subscription_name", "subscription"))
            .toList();

    /** How much later a held retry is due. No real delay is half as long. */
    public static final Duration HOLD = Duration.ofDays(365_000);

    /** How long {@link #empty} waits for a transaction that a test has left open. */
    public static final int LOCK_WAIT_SECONDS = 5;

    /**
     * How far the tables have been used.
     *
     * @param used whether any of {@link #TABLES} has a row, or events were pruned
     * @param age the time since they were installed
     */
    public record Use(boolean used, Duration age) {}

    /**
     * A pending event whose last attempt failed.
     *
     * @param paused whether the subscription is, or the event's tenant in it
     * @param dueIn null if it is FAILED
     * @param outage for how long its attempts have found the service down, if they have
     */
    public record Troubled(
            String subscription,
            boolean paused,
            int attempts,
            String error,
            @Nullable Duration dueIn,
            @Nullable Duration outage,
            StoredEvent event) {}

    /**
     * Commits. Leaves the tables as the migrations made them, but for the settings, and marks them as for tests. TRUNCATE
     * would take longer on small tables, and wait for every reader.
     */
    public void empty(Connection connection) throws SQLException {
        List<Query> changes = new ArrayList<>();
        TABLES.forEach(table -> changes.add(db.sql("DELETE FROM waybill_" + table)));
        changes.add(
                db.sql("UPDATE waybill_installation SET pruned_through = 0, pruned_until = NULL, for_tests = TRUE"));
        commit(connection, changes.toArray(Query[]::new));
    }

    public boolean isForTests(Connection connection) throws SQLException {
        return db.sql("SELECT for_tests FROM waybill_installation").isTrue(connection);
    }

    /** Commits. Takes that mark away, as a real node does when it starts. */
    public void endTests(Connection connection) throws SQLException {
        commit(connection, db.sql("UPDATE waybill_installation SET for_tests = FALSE"));
    }

    public Use use(Connection connection) throws SQLException {
        Sql anyRow = Sql.join(" OR ", TABLES, table -> db.sql("EXISTS (SELECT 1 FROM waybill_" + table + ")"));
        Query query = db.sql("""
                SELECT pruned_through > 0 OR ?, {time applied_at}, {time {now}}
                FROM waybill_installation, waybill_migration WHERE version = 1""", anyRow);
        return query.one(
                connection,
                row -> new Use(
                        row.getBoolean(1),
                        Duration.between(Columns.instant(row, 2), Columns.instant(row, 3))
                                .truncatedTo(ChronoUnit.SECONDS)));
    }

    /** Commits. Gives each subscription one lane. Their cursors must all be at the start. */
    public void mergeLanes(Connection connection) throws SQLException {
        commit(
                connection,
                db.sql("DELETE FROM waybill_cursor WHERE first_bucket > 0"),
                db.sql("UPDATE waybill_cursor SET last_bucket = ?", BucketRange.ALL.last()));
    }

    /** Commits. Keeps the retries that are due after this time from running. */
    public void holdRetries(Connection connection, Instant after) throws SQLException {
        commit(connection, db.sql("""
                UPDATE waybill_pending SET due_at = due_at + {interval ?}
                WHERE state = 'due' AND (attempts > 0 OR outage_since IS NOT NULL)
                  AND due_at > ? AND due_at < {now} + {interval ?}""", HOLD, after, HOLD.dividedBy(2)));
    }

    /** Commits. Undoes {@link #holdRetries}. */
    public void releaseRetries(Connection connection) throws SQLException {
        commit(connection, db.sql("""
                UPDATE waybill_pending SET due_at = due_at - {interval ?} WHERE due_at > {now} + {interval ?}""", HOLD, HOLD.dividedBy(2)));
    }

    /** Commits. Makes retries and scheduled events due sooner, and outages older. */
    public void bringForward(Connection connection, Duration time) throws SQLException {
        commit(
                connection,
                db.sql(
                        "UPDATE waybill_pending SET due_at = due_at - {interval ?}, outage_since = outage_since - {interval ?}",
                        time,
                        time),
                db.sql("UPDATE waybill_scheduled SET due_at = due_at - {interval ?}", time));
    }

    /** The whole log, in order. This and the other reads join the transaction that is open. */
    public List<StoredEvent> log(Connection connection) throws SQLException {
        return events(
                connection,
                "SELECT position, " + Columns.EVENT + " FROM waybill_log l WHERE bucket >= 0 ORDER BY position");
    }

    /** In order. They have no position. */
    public List<StoredEvent> outbox(Connection connection) throws SQLException {
        return events(connection, "SELECT 0, " + Columns.EVENT + " FROM waybill_outbox l ORDER BY seq");
    }

    /** Soonest first. They have no position, and their time is when they are due. */
    public List<StoredEvent> scheduled(Connection connection) throws SQLException {
        return events(
                connection,
                "SELECT 0, " + Columns.SCHEDULED_EVENT.formatted("due_at")
                        + " FROM waybill_scheduled l {index by_due} ORDER BY l.due_at, seq");
    }

    /** The pending events that have an error, in the log's order. */
    public List<Troubled> troubled(Connection connection) throws SQLException {
        Query query = db.sql("""
                SELECT s.name,
                       s.paused OR EXISTS (
                           SELECT 1 FROM waybill_cursor c
                           WHERE c.subscription_id = p.subscription_id AND c.tenant = p.tenant AND c.paused),
                       p.attempts, {text p.error}, {time {now}}, {time p.due_at}, {time p.outage_since},
                       l.position, ?
                FROM waybill_pending p
                {join} waybill_subscription s ON s.id = p.subscription_id
                {join} waybill_log l ON l.position = p.position
                WHERE p.error IS NOT NULL AND p.state IN ('due', 'failed')
                ORDER BY p.position, p.subscription_id""", db.sql(Columns.EVENT));
        return query.all(
                connection,
                row -> new Troubled(
                        Columns.text(row, 1),
                        row.getBoolean(2),
                        row.getInt(3),
                        Columns.text(row, 4),
                        Columns.between(Columns.instant(row, 5), Columns.optionalInstant(row, 6)),
                        Columns.between(Columns.optionalInstant(row, 7), Columns.instant(row, 5)),
                        Columns.event(row, row.getLong(8), 9)));
    }

    private void commit(Connection connection, Query... changes) throws SQLException {
        db.transaction(connection, Dialect.SHORT, Duration.ofSeconds(LOCK_WAIT_SECONDS), () -> {
            for (Query change : changes) {
                change.execute(connection);
            }
            return true;
        });
    }

    private List<StoredEvent> events(Connection connection, String query) throws SQLException {
        return db.sql(query).all(connection, row -> Columns.event(row, row.getLong(1), 2));
    }
}
