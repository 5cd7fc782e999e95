package dev.waybill.internal.store.mysql;

import dev.waybill.SetAside;
import dev.waybill.internal.store.InboxClaimStore;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.VersionStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

record MySqlInboxes(Namespace namespace, Server server, Transactions transactions) implements InboxStore {
    /** The transaction holds keys, which a frozen client must not keep from the node that takes over. */
    private static final int PATIENCE_SECONDS = 15;

    private static final int OTHER_BYTES = 8 << 10;

    @Override
    public <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
        Sql start = namespace.sql(
                "SELECT ?, ?, (SELECT MAX(id) FROM waybill_set_aside) IS NOT NULL FROM waybill_installation",
                Columns.micros("UTC_TIMESTAMP(6)"),
                Columns.micros("UTC_TIMESTAMP(6) - INTERVAL claim_retention_ms * 1000 MICROSECOND"));
        return transactions.run(
                connection,
                PATIENCE_SECONDS,
                PATIENCE_SECONDS,
                () -> work.run(start.one(
                        connection,
                        row -> new Start(Columns.instant(row, 1), Columns.instant(row, 2), row.getBoolean(3)))));
    }

    @Override
    public InboxClaimStore claims() {
        return new MySqlInboxClaims(namespace);
    }

    @Override
    public VersionStore versions() {
        return new MySqlVersions(namespace);
    }

    @Override
    public QueueStore queues() {
        return new MySqlQueues(namespace);
    }

    /**
     * A body that no statement could carry is cut, or its message would come again for ever. One that only waits is a
     * payload, for which there is room.
     */
    @Override
    public long setAside(
            Connection connection, Kept message, QueueStore.Label label, QueueStore.Cause cause, long place)
            throws SQLException {
        byte[] body = message.body();
        long room = Math.max(0, server.roomForValues() - message.envelope().length() - OTHER_BYTES);
        int kept = cause == QueueStore.Cause.WAITING ? body.length : (int) Math.min(body.length, room);
        namespace
                .sql(
                        """
                INSERT INTO waybill_set_aside (received_at, inbox, reason, envelope, `body`, body_bytes, cut, cause, place,
                                               source, event_id, type, event_key, sender_version, occurred_at)
                VALUES (UTC_TIMESTAMP(6), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                        message.inbox(),
                        message.reason(),
                        message.envelope(),
                        Arrays.copyOf(body, kept),
                        message.bodyBytes(),
                        message.cut() || kept < body.length,
                        new Sql.Ascii(cause.name()),
                        place,
                        label.source(),
                        label.eventId(),
                        label.type(),
                        label.key(),
                        label.version(),
                        label.time())
                .execute(connection);
        return Sql.of("SELECT LAST_INSERT_ID()").number(connection);
    }

    @Override
    public List<SetAside> list(Connection connection, @Nullable String inbox, long after, int limit)
            throws SQLException {
        return namespace
                .sql(
                        """
                SELECT id, ?, inbox, reason, body_bytes, cut, event_key, cause = 'WAITING', NULLIF(first_id, id),
                       IF(first_id = id, (
                           SELECT COUNT(*) - 1 FROM waybill_set_aside e FORCE INDEX (by_key)
                           WHERE e.event_key = m.event_key AND e.source = m.source AND e.inbox = m.inbox AND e.place > 0), 0)
                FROM (SELECT id, received_at, inbox, reason, body_bytes, cut, event_key, cause, source,
                             IF(place > 0, ?, NULL) AS first_id
                      FROM waybill_set_aside q WHERE ? AND id > ? ORDER BY id LIMIT ?) m
                ORDER BY id""",
                        Columns.micros("received_at"),
                        namespace.sql(MySqlQueues.FIRST_ID),
                        inbox == null ? Sql.of("TRUE") : Sql.of("inbox = ?", inbox),
                        after,
                        limit)
                .all(
                        connection,
                        row -> new Reports.Refused(
                                row.getLong(1),
                                Columns.instant(row, 2),
                                Columns.text(row, 3),
                                Columns.text(row, 4),
                                row.getInt(5),
                                row.getBoolean(6),
                                Columns.optionalText(row, 7),
                                row.getBoolean(8),
                                row.getLong(9),
                                row.getLong(10)));
    }

    @Override
    public Optional<Kept> find(Connection connection, long id) throws SQLException {
        return findAll(connection, List.of(id)).stream().findFirst();
    }

    /** Sorted here, because the server would sort the bodies too. */
    @Override
    public List<Kept> findAll(Connection connection, List<Long> ids) throws SQLException {
        return namespace
                .sql("""
                SELECT id, inbox, reason, envelope, `body`, body_bytes, cut
                FROM ? i STRAIGHT_JOIN waybill_set_aside FORCE INDEX (PRIMARY) ON id = i.n""", Lists.ofNumbers(ids))
                .all(
                        connection,
                        row -> Map.entry(
                                ids.indexOf(row.getLong(1)),
                                new Kept(
                                        Columns.text(row, 2),
                                        Columns.text(row, 3),
                                        Columns.text(row, 4),
                                        row.getBytes(5),
                                        row.getInt(6),
                                        row.getBoolean(7))))
                .stream()
                .sorted(Comparator.comparing(Map.Entry::getKey))
                .map(Map.Entry::getValue)
                .toList();
    }

    @Override
    public void replace(Connection connection, long id, Kept message) throws SQLException {
        namespace
                .sql(
                        "UPDATE waybill_set_aside SET envelope = ?, `body` = ?, body_bytes = ? WHERE id = ?",
                        message.envelope(),
                        message.body(),
                        message.bodyBytes(),
                        id)
                .execute(connection);
    }

    @Override
    public void remove(Connection connection, List<Long> ids) throws SQLException {
        namespace.sql("""
                DELETE waybill_set_aside FROM ? i STRAIGHT_JOIN waybill_set_aside FORCE INDEX (PRIMARY) ON id = i.n""", Lists.ofNumbers(ids)).execute(connection);
    }

    @Override
    public void recordAction(
            Connection connection, String actor, String action, String inbox, String detail, String reason)
            throws SQLException {
        namespace.sql("""
                INSERT INTO waybill_action (done_at, actor, action, subscription, detail, reason)
                VALUES (UTC_TIMESTAMP(6), ?, ?, ?, ?, ?)""", actor, action, inbox, detail, reason).execute(connection);
    }

    @Override
    public OptionalLong checkpoint(Connection connection, String consumer, String key) throws SQLException {
        return namespace
                .sql("SELECT version FROM waybill_accepted_version WHERE consumer = ? AND `key` = ?", consumer, key)
                .first(connection, row -> OptionalLong.of(row.getLong(1)))
                .orElse(OptionalLong.empty());
    }

    @Override
    public void saveCheckpoint(Connection connection, String consumer, String key, long position) throws SQLException {
        namespace.sql("""
                INSERT INTO waybill_accepted_version (consumer, `key`, version) VALUES (?, ?, ?)
                ON DUPLICATE KEY UPDATE version = ?""", consumer, key, position, position).execute(connection);
    }
}
