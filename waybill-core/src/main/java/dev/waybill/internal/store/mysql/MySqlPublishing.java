package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;

record MySqlPublishing(Namespace namespace, Server server, Claims claims, Batches batches) implements PublishStore {
    /** Procedures copy their arguments several times, which past this costs more than the round trips saved. */
    private static final int LARGEST_ARGUMENT = 64 << 10;

    @Override
    public OptionalLong append(Connection connection, List<OutgoingEvent> events) throws SQLException {
        try {
            return events.size() == 1 && suitsProcedure(events.get(0))
                    ? appendOne(connection, events.get(0))
                    : batches.append(connection, events);
        } catch (SQLException e) {
            // MySQL's driver refuses by itself, with no code. Asking it beforehand would cost a round trip.
            if (Errors.isReadOnly(e) || ("S1009".equals(e.getSQLState()) && connection.isReadOnly())) {
                return OptionalLong.empty();
            }
            throw e;
        }
    }

    private static boolean suitsProcedure(OutgoingEvent event) {
        return !event.isScheduled() && !event.incoming() && event.payload().length <= LARGEST_ARGUMENT;
    }

    private OptionalLong appendOne(Connection connection, OutgoingEvent event) throws SQLException {
        return namespace
                .sql("CALL waybill_append_one(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", event.appendArguments(event.revision()))
                .numbers(connection)
                .stream()
                .mapToLong(Long::longValue)
                .findFirst();
    }

    /**
     * A plain read could miss an event that is newer than the snapshot, and a locking one would lock the gap where there
     * is none. So it first makes sure that there is a row.
     */
    @Override
    public boolean cancel(Connection connection, String source, String id) throws SQLException {
        record Found(boolean real, boolean ownId) {}
        server.onLatestRows(namespace.sql("""
                INSERT INTO waybill_scheduled (event_id, source, seq, due_at, own_id, size, type, content_type, payload)
                VALUES (?, ?, -1, '9999-12-31', FALSE, 0, '', '', '') ON DUPLICATE KEY UPDATE own_id = own_id""", id, source)).execute(connection);
        Sql event = Sql.of("event_id = ? AND source = ?", id, source);
        Found found = server.onLatestRows(
                        namespace.sql("SELECT seq > 0, own_id FROM waybill_scheduled WHERE ? FOR UPDATE", event))
                .one(connection, row -> new Found(row.getBoolean(1), row.getBoolean(2)));
        server.onLatestRows(namespace.sql("DELETE FROM waybill_scheduled WHERE ?", event))
                .execute(connection);
        if (found.ownId()) {
            server.onLatestRows(
                            namespace.sql("DELETE FROM waybill_claim WHERE consumer = ? AND ?", Claims.PUBLISH, event))
                    .execute(connection);
        }
        return found.real();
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
    public int tally(Connection connection, String name, int more) throws SQLException {
        return namespace.sql("CALL waybill_own_tally(?, ?, FALSE)", name, more).one(connection, row -> row.getInt(1));
    }

    @Override
    public int endTally(Connection connection, String name) throws SQLException {
        return namespace.sql("CALL waybill_own_tally(?, 0, TRUE)", name).one(connection, row -> row.getInt(1));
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
