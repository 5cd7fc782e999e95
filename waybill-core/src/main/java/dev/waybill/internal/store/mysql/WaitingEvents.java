package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Taking scheduled events out of their table, in the application's transaction. The caller locks their claims first, as a
 * publish does before it knows of them. The node that publishes due events locks in the other order, but never waits.
 */
record WaitingEvents(MySqlDialect db, Server server) {

    /** Returns the ids under which an event was waiting. */
    Set<Claims.Id> remove(Connection connection, List<Claims.Id> ids) throws SQLException {
        Set<Claims.Id> found = new HashSet<>();
        for (List<Claims.Id> portion : Portions.of(ids)) {
            found.addAll(remove(
                    connection,
                    portion,
                    Sql.of("source, event_id"),
                    row -> new Claims.Id(Columns.text(row, 1), Columns.text(row, 2))));
        }
        return found;
    }

    /** Returns the event that was waiting, to be scheduled again for this time. */
    Optional<OutgoingEvent> removeUntil(Connection connection, Claims.Id id, Instant due) throws SQLException {
        Sql columns = db.sql("type, `key`, {time occurred_at}, content_type, headers, payload");
        return remove(connection, List.of(id), columns, row -> event(row, id, due)).stream()
                .findFirst();
    }

    /** Whether the snapshot shows that the id's event has gone out. It locks nothing, except under SERIALIZABLE. */
    boolean hasGoneOut(Connection connection, Claims.Id id) throws SQLException {
        return db.sql("""
                SELECT 1 FROM waybill_claim c WHERE consumer = ? AND source = ? AND event_id = ?
                AND (SELECT 1 FROM waybill_scheduled s WHERE s.event_id = c.event_id AND s.source = c.source) IS NULL""", Claims.PUBLISH, id.source(), id.id()).findsAny(connection);
    }

    /**
     * A plain read could miss an event that is newer than the snapshot, and a locking one would lock the gap where there
     * is none. So it first makes sure that each id has a row.
     */
    private <T> List<T> remove(Connection connection, List<Claims.Id> ids, Sql columns, Query.Row<T> reader)
            throws SQLException {
        Sql placeholders = Sql.join(
                ", ", ids, id -> Sql.of("(?, ?, -1, '9999-12-31', FALSE, 0, '', '', '')", id.id(), id.source()));
        server.onLatestRows(db.sql("""
                INSERT INTO waybill_scheduled (event_id, source, seq, due_at, own_id, size, type, content_type, payload)
                VALUES ? ON DUPLICATE KEY UPDATE own_id = own_id""", placeholders)).execute(connection);
        Sql rows = db.sql("""
                ? i STRAIGHT_JOIN waybill_scheduled FORCE INDEX (PRIMARY)
                  ON source = FROM_BASE64(i.a) AND event_id = FROM_BASE64(i.b)""", Claims.Id.table(ids));
        List<T> found = server.onLatestRows(query("SELECT ? FROM ? WHERE seq > 0 FOR UPDATE", columns, rows))
                .all(connection, reader);
        server.onLatestRows(db.sql("DELETE waybill_scheduled FROM ?", rows)).execute(connection);
        return found;
    }

    private static OutgoingEvent event(ResultSet row, Claims.Id id, Instant due) throws SQLException {
        return new OutgoingEvent(
                id.id(),
                true,
                id.source(),
                Columns.text(row, 1),
                Columns.optionalText(row, 2),
                Columns.optionalInstant(row, 3),
                Columns.text(row, 4),
                Columns.optionalText(row, 5),
                row.getBytes(6),
                due,
                null,
                false,
                null,
                0,
                List.of());
    }
}
