package dev.waybill.internal.store.postgres;

import dev.waybill.SetAside;
import dev.waybill.internal.store.InboxClaimStore;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.VersionStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

final class PostgresInboxes implements InboxStore {

    private final InboxClaimStore claims;
    private final VersionStore versions;
    private final QueueStore queues;
    private final Sql begin;
    private final Sql setAside;
    private final Sql list;
    private final Sql find;
    private final Sql replace;
    private final Sql remove;
    private final Sql recordAction;
    private final Sql checkpoint;
    private final Sql saveCheckpoint;

    PostgresInboxes(Namespace namespace) {
        claims = new PostgresInboxClaims(namespace);
        versions = new PostgresVersions(namespace);
        queues = new PostgresQueues(namespace);
        // The transaction will hold keys, which a frozen client must not keep from the node that takes over.
        begin = namespace.begin("""
                SET LOCAL idle_in_transaction_session_timeout = '15s'; SET LOCAL lock_timeout = '10s';
                SELECT now(), now() - claim_retention, (SELECT max(id) FROM waybill_set_aside) IS NOT NULL
                FROM waybill_installation""");
        setAside = namespace.sql("""
                INSERT INTO waybill_set_aside (inbox, reason, envelope, body, body_bytes, cut, cause, place,
                                               source, event_id, type, event_key, sender_version, occurred_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::bigint, ?::timestamptz) RETURNING id""");
        list = namespace.sql("""
                SELECT m.id, received_at, inbox, reason, body_bytes, cut, event_key, cause = 'WAITING', nullif(first.id, m.id),
                       CASE WHEN first.id = m.id THEN (
                           SELECT count(*) - 1 FROM waybill_set_aside
                           WHERE (event_key, source, inbox) = (m.event_key, m.source, m.inbox) AND place > 0) END
                FROM (SELECT * FROM waybill_set_aside WHERE (inbox = ?::text) IS NOT false AND id > ? ORDER BY id LIMIT ?) m
                LEFT JOIN LATERAL (
                    SELECT id FROM waybill_set_aside
                    WHERE m.place > 0 AND (event_key, source, inbox) = (m.event_key, m.source, m.inbox) AND place > 0
                    ORDER BY place, id LIMIT 1) first ON true
                ORDER BY m.id""");
        find = namespace.sql("""
                SELECT inbox, reason, envelope, body, body_bytes, cut
                FROM unnest(?) WITH ORDINALITY AS given (id, n) JOIN waybill_set_aside USING (id) ORDER BY n""");
        replace = namespace.sql("UPDATE waybill_set_aside SET envelope = ?, body = ?, body_bytes = ? WHERE id = ?");
        remove = namespace.sql("DELETE FROM waybill_set_aside WHERE id = ANY (?)");
        recordAction = namespace.sql(
                "INSERT INTO waybill_action (actor, action, subscription, detail, reason) VALUES (?, ?, ?, ?, ?)");
        checkpoint = namespace.sql("SELECT version FROM waybill_accepted_version WHERE consumer = ? AND key = ?");
        saveCheckpoint = namespace.sql("""
                INSERT INTO waybill_accepted_version (consumer, key, version) VALUES (?, ?, ?)
                ON CONFLICT (consumer, key) DO UPDATE SET version = excluded.version""");
    }

    @Override
    public <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
        T result = work.run(begin.one(
                connection, row -> new Start(Columns.instant(row, 1), Columns.instant(row, 2), row.getBoolean(3))));
        connection.commit();
        return result;
    }

    @Override
    public InboxClaimStore claims() {
        return claims;
    }

    @Override
    public VersionStore versions() {
        return versions;
    }

    @Override
    public QueueStore queues() {
        return queues;
    }

    @Override
    public long setAside(
            Connection connection, Kept message, QueueStore.Label label, QueueStore.Cause cause, long place)
            throws SQLException {
        return setAside.one(
                connection,
                row -> row.getLong(1),
                message.inbox(),
                message.reason(),
                message.envelope(),
                message.body(),
                message.bodyBytes(),
                message.cut(),
                cause.name(),
                place,
                label.source(),
                label.eventId(),
                label.type(),
                label.key(),
                label.version(),
                label.time());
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
                        row.getBoolean(6),
                        row.getString(7),
                        row.getBoolean(8),
                        row.getLong(9),
                        row.getLong(10)),
                inbox,
                after,
                limit);
    }

    @Override
    public Optional<Kept> find(Connection connection, long id) throws SQLException {
        return findAll(connection, List.of(id)).stream().findFirst();
    }

    @Override
    public List<Kept> findAll(Connection connection, List<Long> ids) throws SQLException {
        return find.all(
                connection,
                row -> new Kept(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getBytes(4),
                        row.getInt(5),
                        row.getBoolean(6)),
                Sql.longs(ids));
    }

    @Override
    public void replace(Connection connection, long id, Kept message) throws SQLException {
        replace.execute(connection, message.envelope(), message.body(), message.bodyBytes(), id);
    }

    @Override
    public void remove(Connection connection, List<Long> ids) throws SQLException {
        remove.execute(connection, Sql.longs(ids));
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
