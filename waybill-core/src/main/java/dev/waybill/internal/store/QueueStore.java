package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The set-aside messages of each inbox, source and key, as queues. Nothing here reads a body. Rows are found without
 * locks, and then locked by their primary key, so that all take their locks in one order.
 */
public record QueueStore(Dialect db) {

    /** The place of a message that is in no queue. */
    public static final long NO_PLACE = 0;

    /** Of the queue that a table named {@code q} gives. */
    static final String FIRST_ID = """
            (SELECT e.id FROM waybill_set_aside e {index by_key}
             WHERE e.event_key = q.event_key AND e.source = q.source AND e.inbox = q.inbox AND e.place > 0
             ORDER BY e.place, e.id LIMIT 1)""";

    private static final String ENTRIES = """
            SELECT id, inbox, source, event_id, type, event_key, sender_version, {time occurred_at}, cause, place, reason,
                   {time received_at}, body_bytes
            FROM waybill_set_aside\s""";

    private static final int QUEUES_PER_STATEMENT = 50;

    /** Why a message is set aside. The names are stored. */
    public enum Cause {
        REFUSED,
        /** Its id is another event's. */
        KNOWN_ID,
        /** Only for an earlier message of its key. */
        WAITING
    }

    /** What names a queue. */
    public record QueueKey(String inbox, String source, String key) {}

    /** As much as could be read of a message. */
    public record Label(
            String inbox,
            String source,
            @Nullable String eventId,
            @Nullable String type,
            @Nullable String key,
            @Nullable Long version,
            @Nullable Instant time) {

        public @Nullable QueueKey queue() {
            return key == null ? null : new QueueKey(inbox, source, key);
        }

        public IntakeStore.@Nullable Identity identity() {
            return eventId == null ? null : new IntakeStore.Identity(source, eventId);
        }
    }

    /** A set-aside message. A queue's order is by place, and then by id. */
    public record Entry(
            long id, Label label, Cause cause, long place, String reason, Instant receivedAt, int bodyBytes) {}

    /** The first and the last entry of each of these queues that has any, in no order. One may be both. */
    public List<Entry> ends(Connection connection, List<QueueKey> queues) throws SQLException {
        Set<String> used = usedKeys(
                connection, queues.stream().map(QueueKey::key).distinct().toList());
        List<Entry> ends = new ArrayList<>();
        // Each queue is asked for by constants, since only then does MySQL read one end of it.
        for (List<QueueKey> some : Portions.of(
                queues.stream().filter(queue -> used.contains(queue.key())).toList(), QUEUES_PER_STATEMENT)) {
            Sql probes = Sql.join(
                    " UNION ALL ",
                    some,
                    queue -> Sql.of(
                            "(? ORDER BY place, id LIMIT 1) UNION ALL (? ORDER BY place DESC, id DESC LIMIT 1)",
                            entriesOf(queue),
                            entriesOf(queue)));
            ends.addAll(db.sql("?", probes).all(connection, QueueStore::entry));
        }
        return ends;
    }

    /** In order. */
    public List<Entry> front(Connection connection, QueueKey queue, int limit) throws SQLException {
        return db.sql("? ORDER BY place, id LIMIT ?", entriesOf(queue), limit).all(connection, QueueStore::entry);
    }

    /** The entries of any queue that have one of these event ids. */
    public List<Entry> withEventIds(Connection connection, List<String> eventIds) throws SQLException {
        List<Entry> found = new ArrayList<>();
        for (List<String> some : Portions.of(eventIds)) {
            found.addAll(db.sql(ENTRIES + "{index by_id} WHERE event_id IN ? AND place > 0", Sql.list(some))
                    .all(connection, QueueStore::entry));
        }
        return found;
    }

    /** Newest first, whether or not they are in a queue. */
    public List<Entry> search(Connection connection, TenantFilter whose, InboxStore.By by, String value, int limit)
            throws SQLException {
        Sql found = by == InboxStore.By.ID
                ? db.sql("{index by_id} WHERE event_id = ? AND ?", value, whose.admitting(db, "source"))
                : db.sql(
                        "{index by_key} WHERE event_key IN ?",
                        Sql.list(whose.formsIn(db, connection, "waybill_set_aside", "event_key", value)));
        return db.sql(ENTRIES + "? ORDER BY id + 0 DESC LIMIT ?", found, limit).all(connection, QueueStore::entry);
    }

    public Optional<Entry> find(Connection connection, long id) throws SQLException {
        return db.sql(ENTRIES + "WHERE id = ?", id).first(connection, QueueStore::entry);
    }

    /** The queues whose first entry is only waiting. */
    public List<QueueKey> unblocked(Connection connection) throws SQLException {
        Query query = db.sql("""
                SELECT inbox, source, event_key
                FROM (SELECT DISTINCT event_key, source, inbox FROM waybill_set_aside WHERE place > 0) q
                WHERE (SELECT cause FROM waybill_set_aside WHERE id = ?) = 'WAITING'""", db.sql(FIRST_ID));
        return query.all(
                connection, row -> new QueueKey(Columns.text(row, 1), Columns.text(row, 2), Columns.text(row, 3)));
    }

    public Optional<Entry> lock(Connection connection, long id) throws SQLException {
        return db.sql(ENTRIES + "WHERE id = ? FOR UPDATE", id).first(connection, QueueStore::entry);
    }

    /** Locks in the order of the ids, and returns whether all of them are still in a queue. */
    public boolean lockQueued(Connection connection, List<Long> ids) throws SQLException {
        return NumberedRows.byId(db, "waybill_set_aside")
                        .where(Sql.of("place > 0"))
                        .lock(connection, ids)
                        .size()
                == ids.size();
    }

    /** The message stays set aside, and no longer holds its key. False if it did not. */
    public boolean unqueue(Connection connection, long id) throws SQLException {
        Query update = db.sql("UPDATE waybill_set_aside SET place = 0 WHERE id = ? AND place > 0", id);
        return update.execute(connection) == 1;
    }

    public void setCause(Connection connection, long id, Cause cause, String reason) throws SQLException {
        db.sql("UPDATE waybill_set_aside SET cause = ?, reason = ? WHERE id = ?", cause.name(), reason, id)
                .execute(connection);
    }

    /** Those that any queue has. Each round reads a bounded number of rows, however long the queues are. */
    private Set<String> usedKeys(Connection connection, List<String> keys) throws SQLException {
        Set<String> used = new HashSet<>();
        for (List<String> some : Portions.of(keys)) {
            List<String> found;
            do {
                Sql unseen = Sql.list(
                        some.stream().filter(key -> !used.contains(key)).toList());
                found = db.sql(
                                "SELECT event_key FROM waybill_set_aside {index by_key} WHERE event_key IN ? AND place > 0 LIMIT 100",
                                unseen)
                        .all(connection, row -> Columns.text(row, 1));
                used.addAll(found);
            } while (found.size() == 100);
        }
        return used;
    }

    private Sql entriesOf(QueueKey queue) {
        return db.sql(
                ENTRIES + "{index by_key} WHERE event_key = ? AND source = ? AND inbox = ? AND place > 0",
                queue.key(),
                queue.source(),
                queue.inbox());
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
