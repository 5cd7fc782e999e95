package dev.waybill.internal.store.postgres;

import static java.util.stream.Collectors.joining;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.ManualStore;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

record PostgresManual(Namespace namespace) implements ManualStore {

    /** Not TRUNCATE, which takes longer on small tables, and waits for every reader. */
    @Override
    public void empty(Connection connection) throws SQLException {
        String deletes = TABLES.stream()
                .map(table -> "DELETE FROM waybill_" + table + ";")
                .collect(joining());
        namespace
                .transaction("SET LOCAL lock_timeout = '" + LOCK_WAIT_SECONDS + "s';" + deletes
                        + "UPDATE waybill_installation SET pruned_through = 0, pruned_until = NULL, for_tests = TRUE")
                .execute(connection);
    }

    @Override
    public boolean isForTests(Connection connection) throws SQLException {
        return namespace.sql("SELECT for_tests FROM waybill_installation").one(connection, row -> row.getBoolean(1));
    }

    @Override
    public void endTests(Connection connection) throws SQLException {
        namespace
                .transaction("UPDATE waybill_installation SET for_tests = FALSE")
                .execute(connection);
    }

    @Override
    public Use use(Connection connection) throws SQLException {
        String anyRow = TABLES.stream()
                .map(table -> "EXISTS (SELECT 1 FROM waybill_" + table + ")")
                .collect(joining(" OR "));
        return namespace
                .sql("SELECT pruned_through > 0 OR " + anyRow
                        + ", floor(extract(epoch FROM now() - applied_at))::bigint"
                        + " FROM waybill_installation, waybill_migration WHERE version = 1")
                .one(connection, row -> new Use(row.getBoolean(1), Duration.ofSeconds(row.getLong(2))));
    }

    @Override
    public void mergeLanes(Connection connection) throws SQLException {
        namespace.transaction("""
                DELETE FROM waybill_cursor WHERE first_bucket > 0;
                UPDATE waybill_cursor SET last_bucket = ?""").execute(connection, BucketRange.ALL.last());
    }

    @Override
    public void holdRetries(Connection connection, Instant after) throws SQLException {
        namespace.transaction("""
                UPDATE waybill_pending SET due_at = due_at + ?::interval
                WHERE state = 'due' AND (attempts > 0 OR outage_since IS NOT NULL)
                  AND due_at > ?::timestamptz AND due_at < now() + ?::interval / 2""").execute(connection, interval(HOLD), after, interval(HOLD));
    }

    @Override
    public void releaseRetries(Connection connection) throws SQLException {
        namespace.transaction("""
                UPDATE waybill_pending SET due_at = due_at - ?::interval
                WHERE due_at > now() + ?::interval / 2""").execute(connection, interval(HOLD), interval(HOLD));
    }

    @Override
    public void bringForward(Connection connection, Duration time) throws SQLException {
        String by = interval(time);
        namespace.transaction("""
                UPDATE waybill_pending SET due_at = due_at - ?::interval, outage_since = outage_since - ?::interval;
                UPDATE waybill_scheduled SET due_at = due_at - ?::interval""").execute(connection, by, by, by);
    }

    @Override
    public List<StoredEvent> log(Connection connection) throws SQLException {
        return events(connection, """
                SELECT position, event_id, source, type, key, key_version, occurred_at, content_type, headers, payload,
                       incoming, sender_version
                FROM waybill_log ORDER BY position""");
    }

    @Override
    public List<StoredEvent> outbox(Connection connection) throws SQLException {
        return events(connection, """
                SELECT 0, event_id, source, type, key, key_version, occurred_at, content_type, headers, payload,
                       incoming, sender_version
                FROM waybill_outbox ORDER BY seq""");
    }

    @Override
    public List<StoredEvent> scheduled(Connection connection) throws SQLException {
        return events(connection, """
                SELECT 0, event_id, source, type, key, 0, due_at, content_type, headers, payload, false, NULL::bigint
                FROM waybill_scheduled ORDER BY due_at, seq""");
    }

    @Override
    public List<Troubled> troubled(Connection connection) throws SQLException {
        return namespace
                .sql("""
                        SELECT s.name, s.paused, p.attempts, p.error,
                               ceil(extract(epoch FROM p.due_at - clock_timestamp()) * 1000)::bigint,
                               (extract(epoch FROM clock_timestamp() - p.outage_since) * 1000)::bigint,
                               l.position, l.event_id, l.source, l.type, l.key, l.key_version, l.occurred_at,
                               l.content_type, l.headers, l.payload, l.incoming, l.sender_version
                        FROM waybill_pending p
                        JOIN waybill_subscription s ON s.id = p.subscription_id
                        JOIN waybill_log l ON l.position = p.position
                        WHERE p.error IS NOT NULL AND p.state IN ('due', 'failed') ORDER BY p.position, s.id""")
                .all(
                        connection,
                        row -> new Troubled(
                                row.getString(1),
                                row.getBoolean(2),
                                row.getInt(3),
                                row.getString(4),
                                Columns.millis(row, 5),
                                Columns.millis(row, 6),
                                Columns.event(row, row.getLong(7), 8)));
    }

    private List<StoredEvent> events(Connection connection, String query) throws SQLException {
        return namespace.sql(query).all(connection, row -> Columns.event(row, row.getLong(1), 2));
    }

    /** In hours and less: the length of a day would depend on the session's zone. */
    private static String interval(Duration time) {
        return time.toString();
    }
}
