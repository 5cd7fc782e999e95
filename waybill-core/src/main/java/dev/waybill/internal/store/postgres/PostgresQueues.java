package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.InboxStore.By;
import dev.waybill.internal.store.QueueStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

final class PostgresQueues implements QueueStore {

    private static final String ENTRIES = """
            SELECT id, inbox, source, event_id, type, event_key, sender_version, occurred_at, cause, place, reason,
                   received_at, body_bytes
            FROM waybill_set_aside""";

    /** The entries of the queue that a table named {@code q} gives. */
    private static final String OF_QUEUE =
            ENTRIES + " WHERE (event_key, source, inbox) = (q.event_key, q.source, q.inbox) AND place > 0";

    private static final String SEARCH =
            ENTRIES + " WHERE %s = ? AND event_id IS NOT NULL ORDER BY id + 0 DESC LIMIT ?";

    private final Sql ends;
    private final Sql front;
    private final Sql withEventIds;
    private final Sql searchById;
    private final Sql searchByKey;
    private final Sql unblocked;
    private final Sql lock;
    private final Sql lockQueued;
    private final Sql unqueue;
    private final Sql setCause;

    PostgresQueues(Namespace namespace) {
        ends = namespace.sql("""
                SELECT e.* FROM unnest(?::text[], ?::text[], ?::text[]) AS q (inbox, source, event_key), LATERAL (
                    (%1$s ORDER BY place, id LIMIT 1) UNION ALL (%1$s ORDER BY place DESC, id DESC LIMIT 1)) e""".formatted(OF_QUEUE));
        front = namespace.sql(
                ENTRIES + " WHERE inbox = ? AND source = ? AND event_key = ? AND place > 0 ORDER BY place, id LIMIT ?");
        withEventIds = namespace.sql(ENTRIES + " WHERE event_id = ANY (?) AND place > 0");
        searchById = namespace.sql(SEARCH.formatted("event_id"));
        searchByKey = namespace.sql(SEARCH.formatted("event_key"));
        unblocked = namespace.sql("""
                SELECT q.* FROM (SELECT DISTINCT inbox, source, event_key FROM waybill_set_aside WHERE place > 0) q,
                LATERAL (%s ORDER BY place, id LIMIT 1) first WHERE first.cause = 'WAITING'""".formatted(OF_QUEUE));
        lock = namespace.sql(ENTRIES + " WHERE id = ? FOR UPDATE");
        lockQueued = namespace.sql(
                "SELECT id FROM waybill_set_aside WHERE id = ANY (?) AND place > 0 ORDER BY id FOR UPDATE");
        unqueue = namespace.sql("UPDATE waybill_set_aside SET place = 0 WHERE id = ? AND place > 0");
        setCause = namespace.sql("UPDATE waybill_set_aside SET cause = ?, reason = ? WHERE id = ?");
    }

    @Override
    public List<Entry> ends(Connection connection, List<QueueKey> queues) throws SQLException {
        return ends.all(
                connection,
                PostgresQueues::entry,
                Sql.texts(queues, QueueKey::inbox),
                Sql.texts(queues, QueueKey::source),
                Sql.texts(queues, QueueKey::key));
    }

    @Override
    public List<Entry> front(Connection connection, QueueKey queue, int limit) throws SQLException {
        return front.all(connection, PostgresQueues::entry, queue.inbox(), queue.source(), queue.key(), limit);
    }

    @Override
    public List<Entry> withEventIds(Connection connection, List<String> eventIds) throws SQLException {
        return withEventIds.all(connection, PostgresQueues::entry, Sql.texts(eventIds));
    }

    @Override
    public List<Entry> search(Connection connection, By by, String value, int limit) throws SQLException {
        Sql search = by == By.ID ? searchById : searchByKey;
        return search.all(connection, PostgresQueues::entry, value, limit);
    }

    @Override
    public List<QueueKey> unblocked(Connection connection) throws SQLException {
        return unblocked.all(connection, row -> new QueueKey(row.getString(1), row.getString(2), row.getString(3)));
    }

    @Override
    public Optional<Entry> lock(Connection connection, long id) throws SQLException {
        return lock.first(connection, PostgresQueues::entry, id);
    }

    @Override
    public boolean lockQueued(Connection connection, List<Long> ids) throws SQLException {
        return lockQueued.all(connection, row -> true, Sql.longs(ids)).size() == ids.size();
    }

    @Override
    public boolean unqueue(Connection connection, long id) throws SQLException {
        return unqueue.execute(connection, id) == 1;
    }

    @Override
    public void setCause(Connection connection, long id, Cause cause, String reason) throws SQLException {
        setCause.execute(connection, cause.name(), reason, id);
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                row.getLong(1),
                new Label(
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getString(6),
                        Columns.optionalLong(row, 7),
                        Columns.optionalInstant(row, 8)),
                Cause.valueOf(row.getString(9)),
                row.getLong(10),
                row.getString(11),
                Columns.instant(row, 12),
                row.getInt(13));
    }
}
