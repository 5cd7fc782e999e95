package dev.waybill.internal.store.mysql;

import dev.waybill.EventSummary;
import dev.waybill.Operations.Action;
import dev.waybill.Operations.Queued;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.internal.store.HistoryStore;
import dev.waybill.internal.store.InspectionStore;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

record MySqlInspection(Namespace namespace, MySqlStatus status, MySqlTraces traces) implements InspectionStore {
    private static final int MAX_SCANNED = 100_000;

    @Override
    public void begin(Connection connection) throws SQLException {
        Sql.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ").execute(connection);
        Sql.of("START TRANSACTION READ ONLY").execute(connection);
    }

    @Override
    public HistoryStore history() {
        return new MySqlHistory(namespace);
    }

    @Override
    public Status status(Connection connection) throws SQLException {
        return status.read(connection);
    }

    @Override
    public Trace traceId(Connection connection, String id, int limit) throws SQLException {
        return traces.find(connection, "event_id", "by_id", id, Long.MAX_VALUE, limit);
    }

    @Override
    public Trace traceKey(Connection connection, String key, long before, int limit) throws SQLException {
        return traces.find(connection, "`key`", "by_key", key, before, limit);
    }

    @Override
    public Queued queued(Connection connection, int subscription, long after, int limit) throws SQLException {
        record Lanes(long behind, int count) {}
        Lanes lanes = namespace
                .sql("SELECT MIN(position), COUNT(*) FROM waybill_cursor WHERE subscription_id = ?", subscription)
                .one(connection, row -> new Lanes(row.getLong(1), row.getInt(2)));
        long from = Math.max(lanes.behind(), after);
        long through = from + MAX_SCANNED / lanes.count();
        Wants wants = Wants.of(namespace, connection, subscription);
        List<EventSummary> events = namespace
                .sql(
                        """
                        SELECT ? FROM (
                            (SELECT position FROM waybill_pending
                             WHERE subscription_id = ? AND position > ? AND position <= ? ORDER BY position LIMIT ?)
                            UNION
                            (SELECT l.position FROM waybill_log l FORCE INDEX (PRIMARY)
                             WHERE l.position > ? AND l.position <= ? AND ? AND ? ORDER BY l.position LIMIT ?)
                        ) queue STRAIGHT_JOIN waybill_log l ON l.position = queue.position
                        ORDER BY l.position LIMIT ?""",
                        Columns.SUMMARY,
                        subscription,
                        after,
                        through,
                        limit,
                        from,
                        through,
                        wants.owed(),
                        wants.ahead(),
                        limit,
                        limit)
                .all(connection, row -> Columns.summary(row, 1));
        long reached = events.size() == limit ? events.get(limit - 1).position() : through;
        return new Reports.Owed(events, reached < MySqlLog.head(namespace, connection) ? reached : 0);
    }

    @Override
    public List<Row> owed(
            Connection connection, int subscription, List<String> patterns, Place place, int scan, int limit)
            throws SQLException {
        return new OwedEvents(namespace).sample(connection, subscription, patterns, place, scan, limit);
    }

    @Override
    public Optional<StoredEvent> event(Connection connection, long position) throws SQLException {
        return namespace
                .sql(
                        "SELECT ? FROM waybill_log l JOIN waybill_log content USING (position) WHERE position = ?",
                        Columns.EVENT,
                        position)
                .first(connection, row -> Columns.event(row, position, 1));
    }

    @Override
    public List<Action> actions(Connection connection, long before, int limit) throws SQLException {
        return namespace
                .sql("""
                        SELECT id, ?, actor, action, subscription, detail, reason FROM waybill_action
                        WHERE id < ? ORDER BY id DESC LIMIT ?""", Columns.micros("done_at"), before, limit)
                .all(
                        connection,
                        row -> new Reports.Change(
                                row.getLong(1),
                                Columns.instant(row, 2),
                                Columns.text(row, 3),
                                Columns.text(row, 4),
                                Columns.text(row, 5),
                                Columns.text(row, 6),
                                Columns.text(row, 7)));
    }
}
