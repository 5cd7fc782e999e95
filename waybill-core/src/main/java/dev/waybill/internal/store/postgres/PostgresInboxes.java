package dev.waybill.internal.store.postgres;

import dev.waybill.SetAside;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.internal.store.Reports;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class PostgresInboxes implements InboxStore {

    private final Sql begin;
    private final Sql claim;
    private final Sql setAside;
    private final Sql list;
    private final Sql find;
    private final Sql remove;
    private final Sql recordAction;
    private final Sql checkpoint;
    private final Sql saveCheckpoint;

    PostgresInboxes(Namespace namespace) {
        // The transaction will hold keys, which a frozen client must not keep from the node that takes over.
        begin = namespace.begin("""
                SET LOCAL idle_in_transaction_session_timeout = '15s'; SET LOCAL lock_timeout = '10s';
                SELECT now() - claim_retention FROM waybill_installation""");
        claim = namespace.sql("""
                INSERT INTO waybill_claim (consumer, source, event_id) SELECT 'inbox', * FROM unnest(?::text[], ?::text[])
                ON CONFLICT DO NOTHING RETURNING source, event_id""");
        setAside = namespace.sql("""
                INSERT INTO waybill_set_aside (inbox, reason, envelope, body, body_bytes, cut) VALUES (?, ?, ?, ?, ?, ?)""");
        list = namespace.sql("""
                SELECT id, received_at, inbox, reason, body_bytes, cut FROM waybill_set_aside
                WHERE (inbox = ?::text) IS NOT false AND id > ? ORDER BY id LIMIT ?""");
        find = namespace.sql(
                "SELECT inbox, reason, envelope, body, body_bytes, cut FROM waybill_set_aside WHERE id = ?");
        remove = namespace.sql("DELETE FROM waybill_set_aside WHERE id = ? RETURNING inbox");
        recordAction = namespace.sql(
                "INSERT INTO waybill_action (actor, action, subscription, detail, reason) VALUES (?, ?, ?, ?, ?)");
        checkpoint = namespace.sql("SELECT version FROM waybill_accepted_version WHERE consumer = ? AND key = ?");
        saveCheckpoint = namespace.sql("""
                INSERT INTO waybill_accepted_version (consumer, key, version) VALUES (?, ?, ?)
                ON CONFLICT (consumer, key) DO UPDATE SET version = excluded.version""");
    }

    @Override
    public <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
        T result = work.run(begin.one(connection, row -> Columns.instant(row, 1)));
        connection.commit();
        return result;
    }

    @Override
    public Set<Identity> claim(Connection connection, List<Identity> messages) throws SQLException {
        return Set.copyOf(claim.all(
                connection,
                row -> new Identity(row.getString(1), row.getString(2)),
                Sql.texts(messages, Identity::source),
                Sql.texts(messages, Identity::id)));
    }

    @Override
    public void setAside(Connection connection, Kept message) throws SQLException {
        setAside.execute(
                connection,
                message.inbox(),
                message.reason(),
                message.envelope(),
                message.body(),
                message.bodyBytes(),
                message.cut());
    }

    @Override
    public List<SetAside> list(Connection connection, @Nullable String inbox, long after, int limit)
            throws SQLException {
        return list.all(
                connection,
                row -> new Reports.Refused(
                        row.getLong(1),
                        Columns.instant(row, 2),
                        row.getString(3),
                        row.getString(4),
                        row.getInt(5),
                        row.getBoolean(6)),
                inbox,
                after,
                limit);
    }

    @Override
    public Optional<Kept> find(Connection connection, long id) throws SQLException {
        return find.first(
                connection,
                row -> new Kept(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getBytes(4),
                        row.getInt(5),
                        row.getBoolean(6)),
                id);
    }

    @Override
    public Optional<String> remove(Connection connection, long id) throws SQLException {
        return remove.first(connection, row -> row.getString(1), id);
    }

    @Override
    public void recordAction(
            Connection connection, String actor, String action, String inbox, String detail, String reason)
            throws SQLException {
        recordAction.execute(connection, actor, action, inbox, detail, reason);
    }

    @Override
    public OptionalLong checkpoint(Connection connection, String consumer, String key) throws SQLException {
        return checkpoint
                .first(connection, row -> OptionalLong.of(row.getLong(1)), consumer, key)
                .orElse(OptionalLong.empty());
    }

    @Override
    public void saveCheckpoint(Connection connection, String consumer, String key, long position) throws SQLException {
        saveCheckpoint.execute(connection, consumer, key, position);
    }
}
