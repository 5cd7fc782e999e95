package dev.waybill.internal.store.mysql;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.waybill.SetAside;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.internal.store.Reports;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

record MySqlInboxes(Namespace namespace, Server server, Transactions transactions, Claims claims)
        implements InboxStore {
    /** The transaction holds keys, which a frozen client must not keep from the node that takes over. */
    private static final int PATIENCE_SECONDS = 15;

    private static final int OTHER_BYTES = 8 << 10;

    @Override
    public <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
        Sql oldest = namespace.sql(
                "SELECT ? FROM waybill_installation",
                Columns.micros("UTC_TIMESTAMP(6) - INTERVAL claim_retention_ms * 1000 MICROSECOND"));
        return transactions.run(
                connection,
                PATIENCE_SECONDS,
                PATIENCE_SECONDS,
                () -> work.run(oldest.one(connection, row -> Columns.instant(row, 1))));
    }

    @Override
    public Set<Identity> claim(Connection connection, List<Identity> messages) throws SQLException {
        BitSet claimedBefore = claims.take(
                connection,
                "inbox",
                messages.stream()
                        .map(each -> new Claims.Id(each.source(), each.id()))
                        .toList());
        return IntStream.range(0, messages.size())
                .filter(i -> !claimedBefore.get(i))
                .mapToObj(messages::get)
                .collect(toUnmodifiableSet());
    }

    /** A body that no statement could carry is cut, or its message would come again for ever. */
    @Override
    public void setAside(Connection connection, Kept message) throws SQLException {
        byte[] body = message.body();
        int kept = (int) Math.min(
                body.length,
                Math.max(0, server.roomForValues() - message.envelope().length() - OTHER_BYTES));
        namespace
                .sql(
                        """
                INSERT INTO waybill_set_aside (received_at, inbox, reason, envelope, `body`, body_bytes, cut)
                VALUES (UTC_TIMESTAMP(6), ?, ?, ?, ?, ?, ?)""",
                        message.inbox(),
                        message.reason(),
                        message.envelope(),
                        Arrays.copyOf(body, kept),
                        message.bodyBytes(),
                        message.cut() || kept < body.length)
                .execute(connection);
    }

    @Override
    public List<SetAside> list(Connection connection, @Nullable String inbox, long after, int limit)
            throws SQLException {
        return namespace
                .sql(
                        """
                SELECT id, ?, inbox, reason, body_bytes, cut FROM waybill_set_aside
                WHERE ? AND id > ? ORDER BY id LIMIT ?""",
                        Columns.micros("received_at"),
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
                                row.getBoolean(6)));
    }

    @Override
    public Optional<Kept> find(Connection connection, long id) throws SQLException {
        return namespace
                .sql("SELECT inbox, reason, envelope, `body`, body_bytes, cut FROM waybill_set_aside WHERE id = ?", id)
                .first(
                        connection,
                        row -> new Kept(
                                Columns.text(row, 1),
                                Columns.text(row, 2),
                                Columns.text(row, 3),
                                row.getBytes(4),
                                row.getInt(5),
                                row.getBoolean(6)));
    }

    @Override
    public Optional<String> remove(Connection connection, long id) throws SQLException {
        Optional<String> inbox = namespace
                .sql("SELECT inbox FROM waybill_set_aside WHERE id = ? FOR UPDATE", id)
                .first(connection, row -> Columns.text(row, 1));
        namespace.sql("DELETE FROM waybill_set_aside WHERE id = ?", id).execute(connection);
        return inbox;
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
