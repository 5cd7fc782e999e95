package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

record MySqlPublishing(Namespace namespace, Server server, Claims claims, Batches batches) implements PublishStore {
    @Override
    public OptionalLong append(Connection connection, List<OutgoingEvent> events) throws SQLException {
        try {
            return OptionalLong.of(
                    events.size() == 1
                                    && !events.get(0).isScheduled()
                                    && !events.get(0).incoming()
                            ? appendOne(connection, events.get(0))
                            : batches.append(connection, events));
        } catch (SQLException e) {
            // MySQL's driver refuses by itself, with no code. Asking it beforehand would cost a round trip.
            if (Errors.isReadOnly(e) || ("S1009".equals(e.getSQLState()) && connection.isReadOnly())) {
                return OptionalLong.empty();
            }
            throw e;
        }
    }

    private long appendOne(Connection connection, OutgoingEvent event) throws SQLException {
        return namespace
                .sql(
                        "CALL waybill_append_one(?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        event.id(),
                        event.ownId(),
                        event.source(),
                        event.type(),
                        event.key(),
                        event.time(),
                        event.contentType(),
                        event.headers(),
                        event.payload())
                .number(connection);
    }

    /** It looks first, because deleting a row that is not there locks its gap, where others may want to schedule. */
    @Override
    public boolean cancel(Connection connection, String source, String id) throws SQLException {
        Sql event = Sql.of("event_id = ? AND source = ?", id, source);
        Optional<Boolean> ownId = namespace
                .sql("SELECT own_id FROM waybill_scheduled WHERE ?", event)
                .first(connection, row -> row.getBoolean(1));
        Sql delete = server.onLatestRows(namespace.sql("DELETE FROM waybill_scheduled WHERE ?", event));
        if (ownId.isEmpty() || delete.execute(connection) == 0) {
            return false;
        }
        if (ownId.get()) {
            server.onLatestRows(
                            namespace.sql("DELETE FROM waybill_claim WHERE consumer = ? AND ?", Claims.PUBLISH, event))
                    .execute(connection);
        }
        return true;
    }

    @Override
    public void commit(Connection connection) throws SQLException {
        connection.commit();
    }

    @Override
    public int tally(Connection connection, int more) throws SQLException {
        return namespace.sql("CALL waybill_tally(?)", more).one(connection, row -> row.getInt(1));
    }

    @Override
    public boolean claim(Connection connection, String consumer, String source, String id) throws SQLException {
        return claims.take(connection, "guard:" + consumer, List.of(new Claims.Id(source, id)))
                .isEmpty();
    }

    /** In two steps, because an upsert's count cannot tell a first version from one that was not newer. */
    @Override
    public boolean acceptIfNewer(Connection connection, String consumer, String key, long version) throws SQLException {
        server.onLatestRows(namespace.sql("""
                INSERT INTO waybill_accepted_version (consumer, `key`) VALUES (?, ?)
                ON DUPLICATE KEY UPDATE version = version""", consumer, key)).execute(connection);
        Sql raise = namespace.sql("""
                UPDATE waybill_accepted_version SET version = ?
                WHERE consumer = ? AND `key` = ? AND (version IS NULL OR version < ?)""", version, consumer, key, version);
        return server.onLatestRows(raise).execute(connection) == 1;
    }

    @Override
    public boolean wouldEndTransaction(String sql) {
        return Statements.endsTransaction(sql);
    }

    @Override
    public boolean hasUndoneTransaction(SQLException error) {
        return Errors.undoesTransaction(error, server);
    }
}
