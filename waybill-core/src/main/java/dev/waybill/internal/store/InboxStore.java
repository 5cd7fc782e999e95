package dev.waybill.internal.store;

import dev.waybill.SetAside;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The messages that inboxes have set aside, and what else they keep off their hot path. */
public record InboxStore(Dialect db) {

    /** What a row takes at most beside its envelope and body. */
    private static final int OTHER_BYTES = 8 << 10;

    /** How the envelope of a message begins whose body is sealed whole. */
    private static final String SEALED_WHOLE = "{\"sealed\":";

    /** What a trace looks messages up by. */
    public enum By {
        ID,
        KEY
    }

    /**
     * A message that is set aside.
     *
     * @param envelope all but the body, as ASCII text of less than 1 MiB
     * @param bodyBytes the size of the body before any cut
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy of each body would be waste.
    public record Kept(String inbox, String reason, String envelope, byte[] body, int bodyBytes, boolean cut) {}

    /**
     * Returns the message's id. A body that no statement could carry is cut, or its message would come again for ever.
     * One that only waits is a payload, for which there is room.
     */
    public long setAside(
            Connection connection, Kept message, QueueStore.Label label, QueueStore.Cause cause, long place)
            throws SQLException {
        byte[] body = message.body();
        long room = Math.max(0, db.roomForValues() - message.envelope().length() - OTHER_BYTES);
        int kept = cause == QueueStore.Cause.WAITING ? body.length : (int) Math.min(body.length, room);
        Sql row = Sql.row(
                db.sql("{now}"),
                message.inbox(),
                message.reason(),
                message.envelope(),
                Arrays.copyOf(body, kept),
                message.bodyBytes(),
                message.cut() || kept < body.length,
                cause.name(),
                place,
                label.source(),
                label.eventId(),
                label.type(),
                label.key(),
                label.version(),
                label.time());
        return db.sql("""
                INSERT INTO waybill_set_aside (received_at, inbox, reason, envelope, {quoted body}, body_bytes, cut, cause, place,
                                               source, event_id, type, event_key, sender_version, occurred_at)
                VALUES ?""", row).insert(connection);
    }

    /** Oldest first, for one inbox or for all. */
    public List<SetAside> list(Connection connection, TenantFilter whose, @Nullable String inbox, long after, int limit)
            throws SQLException {
        Query query = db.sql(
                """
                SELECT id, {time received_at}, inbox, reason, body_bytes, cut, event_key, cause = 'WAITING', NULLIF(first_id, id),
                       CASE WHEN first_id = id THEN (
                           SELECT COUNT(*) - 1 FROM waybill_set_aside e {index by_key}
                           WHERE e.event_key = m.event_key AND e.source = m.source AND e.inbox = m.inbox AND e.place > 0) END,
                       source, first_entry
                FROM (SELECT id, received_at, inbox, reason, body_bytes, cut, event_key, cause, source,
                             LEFT(envelope, 10) AS first_entry,
                             CASE WHEN place > 0 THEN ? END AS first_id
                      FROM waybill_set_aside q WHERE ? AND ? AND id > ? ORDER BY id LIMIT ?) m
                ORDER BY id""",
                db.sql(QueueStore.FIRST_ID),
                Sql.ifGiven("inbox = ?", inbox),
                whose.admitting(db, "source"),
                after,
                limit);
        return query.all(
                connection,
                row -> new Reports.Refused(
                        row.getLong(1),
                        Columns.instant(row, 2),
                        Columns.text(row, 3),
                        Columns.text(row, 4),
                        row.getInt(5),
                        row.getBoolean(6),
                        Columns.text(row, 12).equals(SEALED_WHOLE),
                        TenantMark.plainKey(Columns.text(row, 11), Columns.optionalText(row, 7)),
                        TenantMark.of(TenantMark.in(Columns.text(row, 11)).name())
                                .tenant(),
                        row.getBoolean(8),
                        row.getLong(9),
                        row.getLong(10)));
    }

    public Optional<Kept> find(Connection connection, long id) throws SQLException {
        return findAll(connection, List.of(id)).stream().findFirst();
    }

    /** In the order of the ids. They are sorted here, because the server would sort the bodies too. */
    public List<Kept> findAll(Connection connection, List<Long> ids) throws SQLException {
        Query query = db.sql("""
                SELECT id, inbox, reason, envelope, m.body, body_bytes, cut FROM waybill_set_aside m WHERE id IN ?""", Sql.list(ids));
        Map<Long, Kept> found = query.map(
                connection,
                row -> row.getLong(1),
                row -> new Kept(
                        Columns.text(row, 2),
                        Columns.text(row, 3),
                        Columns.text(row, 4),
                        row.getBytes(5),
                        row.getInt(6),
                        row.getBoolean(7)));
        return ids.stream().map(found::get).filter(Objects::nonNull).toList();
    }

    /** Overwrites a set-aside message's envelope and body. */
    public void replace(Connection connection, long id, Kept message) throws SQLException {
        db.sql(
                        "UPDATE waybill_set_aside SET envelope = ?, {quoted body} = ?, body_bytes = ? WHERE id = ?",
                        message.envelope(),
                        message.body(),
                        message.bodyBytes(),
                        id)
                .execute(connection);
    }

    /** Removes messages that were set aside. */
    public void remove(Connection connection, List<Long> ids) throws SQLException {
        NumberedRows.byId(db, "waybill_set_aside").delete(connection, ids);
    }

    /** Starts a claim's window anew. */
    public void renewClaim(Connection connection, IntakeStore.Identity message) throws SQLException {
        db.sql(
                        "UPDATE waybill_claim SET claimed_at = {now} WHERE consumer = 'inbox' AND source = ? AND event_id = ?",
                        message.source(),
                        message.id())
                .execute(connection);
    }

    public OptionalLong checkpoint(Connection connection, String consumer, String key) throws SQLException {
        return db.sql(
                        "SELECT version FROM waybill_accepted_version WHERE consumer = ? AND {quoted key} = ?",
                        consumer,
                        key)
                .firstNumber(connection);
    }

    public void saveCheckpoint(Connection connection, String consumer, String key, long position) throws SQLException {
        db.sql("""
                INSERT INTO waybill_accepted_version (consumer, {quoted key}, version) VALUES (?, ?, ?)
                {upsert consumer, key} version = ?""", consumer, key, position, position).execute(connection);
    }
}
