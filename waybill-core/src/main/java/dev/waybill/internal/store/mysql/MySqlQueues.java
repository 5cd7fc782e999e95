package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.InboxStore.By;
import dev.waybill.internal.store.QueueStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Rows are found without locks, and then locked by their primary key, so that all take their locks in one order. */
record MySqlQueues(Namespace namespace) implements QueueStore {

    private static final String ID_IN_QUEUE = """
            (SELECT e.id FROM waybill_set_aside e FORCE INDEX (by_key)
             WHERE e.event_key = q.event_key AND e.source = q.source AND e.inbox = q.inbox AND e.place > 0""";

    /** Of the queue that a table named {@code q} gives. */
    static final String FIRST_ID = ID_IN_QUEUE + " ORDER BY e.place, e.id LIMIT 1)";

    private static final Sql COLUMNS = Sql.of(
            "id, inbox, source, event_id, type, event_key, sender_version, ?, cause, place, reason, ?, body_bytes",
            Columns.micros("occurred_at"),
            Columns.micros("received_at"));

    /** Each queue that has entries is asked for by constants, since only then does the server read one end of it. */
    @Override
    public List<Entry> ends(Connection connection, List<QueueKey> queues) throws SQLException {
        List<Entry> ends = new ArrayList<>();
        for (List<QueueKey> portion : Lists.portions(queues)) {
            List<QueueKey> used = namespace
                    .sql("""
                    SELECT FROM_BASE64(i.a), FROM_BASE64(i.b), FROM_BASE64(i.c) FROM ? i
                    WHERE (SELECT 1 FROM waybill_set_aside FORCE INDEX (by_key)
                           WHERE event_key = FROM_BASE64(i.c) AND source = FROM_BASE64(i.b) AND inbox = FROM_BASE64(i.a)
                             AND place > 0 LIMIT 1) IS NOT NULL""", Lists.ofNames(portion, key -> List.of(key.inbox(), key.source(), key.key())))
                    .all(connection, MySqlQueues::key);
            for (QueueKey queue : used) {
                ends.addAll(Sql.of(
                                "(? ORDER BY place, id LIMIT 1) UNION ALL (? ORDER BY place DESC, id DESC LIMIT 1)",
                                entriesOf(queue),
                                entriesOf(queue))
                        .all(connection, MySqlQueues::entry));
            }
        }
        return ends;
    }

    @Override
    public List<Entry> front(Connection connection, QueueKey queue, int limit) throws SQLException {
        return Sql.of("? ORDER BY place, id LIMIT ?", entriesOf(queue), limit).all(connection, MySqlQueues::entry);
    }

    @Override
    public List<Entry> withEventIds(Connection connection, List<String> eventIds) throws SQLException {
        List<Entry> found = new ArrayList<>();
        for (List<String> portion : Lists.portions(eventIds)) {
            found.addAll(namespace
                    .sql("""
                    SELECT ? FROM ? i STRAIGHT_JOIN waybill_set_aside FORCE INDEX (by_id) ON event_id = FROM_BASE64(i.a)
                    WHERE place > 0""", COLUMNS, Lists.ofNames(portion, List::of))
                    .all(connection, MySqlQueues::entry));
        }
        return found;
    }

    @Override
    public List<Entry> search(Connection connection, By by, String value, int limit) throws SQLException {
        return namespace
                .sql(
                        "SELECT ? FROM waybill_set_aside ? = ? AND event_id IS NOT NULL ORDER BY id DESC LIMIT ?",
                        COLUMNS,
                        Sql.of(
                                by == By.ID
                                        ? "FORCE INDEX (by_id) WHERE event_id"
                                        : "FORCE INDEX (by_key) WHERE event_key"),
                        value,
                        limit)
                .all(connection, MySqlQueues::entry);
    }

    @Override
    public List<QueueKey> unblocked(Connection connection) throws SQLException {
        return namespace.sql("""
                SELECT inbox, source, event_key
                FROM (SELECT DISTINCT event_key, source, inbox FROM waybill_set_aside WHERE place > 0) q
                WHERE (SELECT cause FROM waybill_set_aside WHERE id = ?) = 'WAITING'""", namespace.sql(FIRST_ID)).all(connection, MySqlQueues::key);
    }

    @Override
    public Optional<Entry> lock(Connection connection, long id) throws SQLException {
        return namespace
                .sql("SELECT ? FROM waybill_set_aside WHERE id = ? FOR UPDATE", COLUMNS, id)
                .first(connection, MySqlQueues::entry);
    }

    @Override
    public boolean lockQueued(Connection connection, List<Long> ids) throws SQLException {
        List<Long> locked = namespace
                .sql("""
                SELECT id FROM ? i STRAIGHT_JOIN waybill_set_aside FORCE INDEX (PRIMARY) ON id = i.n
                WHERE place > 0 FOR UPDATE""", Lists.ofNumbers(ids.stream().sorted().toList()))
                .numbers(connection);
        return locked.size() == ids.size();
    }

    @Override
    public boolean unqueue(Connection connection, long id) throws SQLException {
        Sql update = namespace.sql("UPDATE waybill_set_aside SET place = 0 WHERE id = ? AND place > 0", id);
        return update.execute(connection) == 1;
    }

    @Override
    public void setCause(Connection connection, long id, Cause cause, String reason) throws SQLException {
        namespace
                .sql(
                        "UPDATE waybill_set_aside SET cause = ?, reason = ? WHERE id = ?",
                        new Sql.Ascii(cause.name()),
                        reason,
                        id)
                .execute(connection);
    }

    private Sql entriesOf(QueueKey queue) {
        return namespace.sql("""
                SELECT ? FROM waybill_set_aside FORCE INDEX (by_key)
                WHERE event_key = ? AND source = ? AND inbox = ? AND place > 0""", COLUMNS, queue.key(), queue.source(), queue.inbox());
    }

    private static QueueKey key(ResultSet row) throws SQLException {
        return new QueueKey(Columns.text(row, 1), Columns.text(row, 2), Columns.text(row, 3));
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                row.getLong(1),
                new Label(
                        Columns.text(row, 2),
                        Columns.text(row, 3),
                        Columns.optionalText(row, 4),
                        Columns.optionalText(row, 5),
                        Columns.optionalText(row, 6),
                        Columns.optionalLong(row, 7),
                        Columns.optionalInstant(row, 8)),
                Cause.valueOf(row.getString(9)),
                row.getLong(10),
                Columns.text(row, 11),
                Columns.instant(row, 12),
                row.getInt(13));
    }
}
