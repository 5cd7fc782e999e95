package dev.waybill.internal.store.postgres;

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

final class PostgresInspection implements InspectionStore {

    private static final Sql BEGIN =
            new Sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL jit = off");

    private final PostgresStatus status;
    private final PostgresTraces traces;
    private final PostgresHistory history;
    private final OwedEvents owed;
    private final Sql stretch;
    private final Sql queued;
    private final Sql event;
    private final Sql actions;

    PostgresInspection(Namespace namespace) {
        status = new PostgresStatus(namespace);
        traces = new PostgresTraces(namespace);
        history = new PostgresHistory(namespace);
        owed = new OwedEvents(namespace);
        stretch = namespace.sql("""
                SELECT greatest(min(position), ?) + 100000 / count(*), waybill_head() FROM waybill_cursor
                WHERE subscription_id = ?""");
        queued = namespace.sql("""
                WITH given AS (SELECT ?::integer AS id, ?::bigint AS after, ?::bigint AS through, ?::integer AS most), found AS (
                    (SELECT p.position FROM given g, LATERAL (
                        SELECT position FROM waybill_pending
                        WHERE subscription_id = g.id AND position > g.after AND position <= g.through
                        ORDER BY position LIMIT g.most) p)
                    UNION ALL
                    (SELECT a.position FROM given g, waybill_cursor c, waybill_filter(g.id) f, LATERAL (
                        SELECT position
                        FROM waybill_ahead(c, f.patterns, f.incoming, f.plain_after, g.through)
                        WHERE position > g.after ORDER BY position LIMIT g.most) a
                     WHERE c.subscription_id = g.id)
                )
                SELECT l.position, l.event_id, l.source, l.type, l.key, l.key_version, l.occurred_at
                FROM (SELECT position FROM found ORDER BY position LIMIT (SELECT most FROM given)) f,
                LATERAL (SELECT * FROM waybill_log WHERE position = f.position OFFSET 0) l
                ORDER BY l.position""");
        event = namespace.sql("""
                SELECT event_id, source, type, key, key_version, occurred_at, content_type, headers, payload,
                       incoming, sender_version
                FROM waybill_log WHERE position = ?""");
        actions = namespace.sql("""
                SELECT id, done_at, actor, action, subscription, detail, reason FROM waybill_action
                WHERE id < ? ORDER BY id DESC LIMIT ?""");
    }

    @Override
    public void begin(Connection connection) throws SQLException {
        BEGIN.execute(connection);
    }

    @Override
    public HistoryStore history() {
        return history;
    }

    @Override
    public Status status(Connection connection) throws SQLException {
        return status.read(connection);
    }

    @Override
    public Trace traceId(Connection connection, String id, int limit) throws SQLException {
        return traces.byId(connection, id, limit);
    }

    @Override
    public Trace traceKey(Connection connection, String key, long before, int limit) throws SQLException {
        return traces.byKey(connection, key, before, limit);
    }

    @Override
    public Queued queued(Connection connection, int subscription, long after, int limit) throws SQLException {
        record Stretch(long through, long head) {}
        Stretch next = stretch.one(connection, row -> new Stretch(row.getLong(1), row.getLong(2)), after, subscription);
        List<EventSummary> events =
                queued.all(connection, row -> Columns.summary(row, 1), subscription, after, next.through(), limit);
        long reached = events.size() == limit ? events.get(limit - 1).position() : next.through();
        return new Reports.Owed(events, reached < next.head() ? reached : 0);
    }

    @Override
    public List<Row> owed(
            Connection connection, int subscription, List<String> patterns, Place place, int scan, int limit)
            throws SQLException {
        return owed.sample(connection, subscription, patterns, place, scan, limit);
    }

    @Override
    public Optional<StoredEvent> event(Connection connection, long position) throws SQLException {
        return event.first(connection, row -> Columns.event(row, position, 1), position);
    }

    @Override
    public List<Action> actions(Connection connection, long before, int limit) throws SQLException {
        return actions.all(
                connection,
                row -> new Reports.Change(
                        row.getLong(1),
                        Columns.instant(row, 2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getString(6),
                        row.getString(7)),
                before,
                limit);
    }
}
