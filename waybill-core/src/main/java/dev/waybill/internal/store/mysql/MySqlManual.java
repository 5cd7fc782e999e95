package dev.waybill.internal.store.mysql;

import static java.util.stream.Collectors.joining;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.ManualStore;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

record MySqlManual(Namespace namespace) implements ManualStore {

    @Override
    public void empty(Connection connection) throws SQLException {
        List<Sql> changes = new ArrayList<>();
        TABLES.forEach(table -> changes.add(namespace.sql("DELETE FROM waybill_" + table)));
        changes.add(namespace.sql(
                "UPDATE waybill_installation SET pruned_through = 0, pruned_until = NULL, for_tests = TRUE"));
        commit(connection, changes.toArray(Sql[]::new));
    }

    @Override
    public boolean isForTests(Connection connection) throws SQLException {
        return namespace.sql("SELECT for_tests FROM waybill_installation").one(connection, row -> row.getBoolean(1));
    }

    @Override
    public void endTests(Connection connection) throws SQLException {
        commit(connection, namespace.sql("UPDATE waybill_installation SET for_tests = FALSE"));
    }

    @Override
    public Use use(Connection connection) throws SQLException {
        String anyRow = TABLES.stream()
                .map(table -> "EXISTS (SELECT 1 FROM waybill_" + table + ")")
                .collect(joining(" OR "));
        return namespace
                .sql("SELECT pruned_through > 0 OR " + anyRow + ", TIMESTAMPDIFF(SECOND, applied_at, UTC_TIMESTAMP(6))"
                        + " FROM waybill_installation, waybill_migration WHERE version = 1")
                .one(connection, row -> new Use(row.getBoolean(1), Duration.ofSeconds(row.getLong(2))));
    }

    @Override
    public void mergeLanes(Connection connection) throws SQLException {
        commit(
                connection,
                namespace.sql("DELETE FROM waybill_cursor WHERE first_bucket > 0"),
                namespace.sql("UPDATE waybill_cursor SET last_bucket = ?", BucketRange.ALL.last()));
    }

    @Override
    public void holdRetries(Connection connection, Instant after) throws SQLException {
        commit(connection, namespace.sql("""
                UPDATE waybill_pending SET due_at = due_at + INTERVAL ? DAY
                WHERE state = 'due' AND (attempts > 0 OR outage_since IS NOT NULL)
                  AND due_at > ? AND due_at < UTC_TIMESTAMP(6) + INTERVAL ? DAY""", HOLD.toDays(), after, HOLD.toDays() / 2));
    }

    @Override
    public void releaseRetries(Connection connection) throws SQLException {
        commit(connection, namespace.sql("""
                UPDATE waybill_pending SET due_at = due_at - INTERVAL ? DAY
                WHERE due_at > UTC_TIMESTAMP(6) + INTERVAL ? DAY""", HOLD.toDays(), HOLD.toDays() / 2));
    }

    @Override
    public void bringForward(Connection connection, Duration time) throws SQLException {
        commit(
                connection,
                namespace.sql("""
                        UPDATE waybill_pending SET due_at = due_at - INTERVAL ? MICROSECOND,
                            outage_since = outage_since - INTERVAL ? MICROSECOND""", time, time),
                namespace.sql("UPDATE waybill_scheduled SET due_at = due_at - INTERVAL ? MICROSECOND", time));
    }

    @Override
    public List<StoredEvent> log(Connection connection) throws SQLException {
        return events(connection, namespace.sql("""
                SELECT position, ? FROM waybill_log l JOIN waybill_log content USING (position)
                ORDER BY position""", Columns.EVENT));
    }

    @Override
    public List<StoredEvent> outbox(Connection connection) throws SQLException {
        return events(connection, namespace.sql("""
                SELECT 0, ? FROM waybill_outbox l JOIN waybill_outbox content USING (seq) ORDER BY seq""", Columns.EVENT));
    }

    @Override
    public List<StoredEvent> scheduled(Connection connection) throws SQLException {
        return events(connection, namespace.sql("""
                SELECT 0, event_id, source, type, `key`, 0, ?, content_type, headers, payload, FALSE, NULL
                FROM waybill_scheduled FORCE INDEX (by_due) ORDER BY due_at, seq""", Columns.micros("due_at")));
    }

    @Override
    public List<Troubled> troubled(Connection connection) throws SQLException {
        return namespace
                .sql("""
                        SELECT s.name, s.paused, p.attempts, CAST(p.error AS BINARY),
                               TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), p.due_at),
                               TIMESTAMPDIFF(MICROSECOND, p.outage_since, UTC_TIMESTAMP(6)), l.position, ?
                        FROM waybill_pending p
                        STRAIGHT_JOIN waybill_subscription s ON s.id = p.subscription_id
                        STRAIGHT_JOIN waybill_log l ON l.position = p.position
                        STRAIGHT_JOIN waybill_log content ON content.position = p.position
                        WHERE p.error IS NOT NULL AND p.state IN ('due', 'failed')
                        ORDER BY p.position, p.subscription_id""", Columns.EVENT)
                .all(
                        connection,
                        row -> new Troubled(
                                Columns.text(row, 1),
                                row.getBoolean(2),
                                row.getInt(3),
                                Columns.text(row, 4),
                                Columns.delay(row, 5),
                                Columns.delay(row, 6),
                                Columns.event(row, row.getLong(7), 8)));
    }

    private void commit(Connection connection, Sql... changes) throws SQLException {
        new Transactions(namespace).run(connection, Transactions.SILENCE_SECONDS, LOCK_WAIT_SECONDS, () -> {
            for (Sql change : changes) {
                change.execute(connection);
            }
            return true;
        });
    }

    private static List<StoredEvent> events(Connection connection, Sql query) throws SQLException {
        return query.all(connection, row -> Columns.event(row, row.getLong(1), 2));
    }
}
