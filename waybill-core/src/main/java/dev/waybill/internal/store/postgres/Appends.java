package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.arraysOf;
import static dev.waybill.internal.store.postgres.PostgresDriver.texts;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Appended;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Writing events, now or for later. A reused id leaves nothing written, and the transaction usable. */
final class Appends {

    private static final String MAY_WRITE = """
            current_setting('transaction_read_only') = 'off'
            AND NOT EXISTS (SELECT FROM waybill_sealed_type WHERE revision > ?)""";

    /** In SQL, because a connection that is enlisted in a JTA transaction refuses JDBC's calls. */
    private static final Prepared SAVEPOINT = new Prepared("SAVEPOINT before_publishing");

    private static final Prepared RELEASE = new Prepared("RELEASE before_publishing");
    private static final Prepared UNDO = new Prepared("ROLLBACK TO before_publishing; RELEASE before_publishing");

    /** The state of the errors that {@code waybill_refuse} raises. */
    private static final String REFUSED = "22023";

    private final WaitingEvents waiting;
    private final Prepared appendOne;
    private final Prepared appendAll;
    private final Prepared mayWrite;
    private final Prepared firstReused;

    Appends(PostgresDialect db, WaitingEvents waiting) {
        this.waiting = waiting;
        appendOne = db.prepare(appendOneWhere(MAY_WRITE));
        // The condition cancels what waits under these ids, which frees them for the append.
        appendAll = db.prepare("""
                SELECT waybill_append_all(?, ?::boolean[], ?, ?, ?, ?::timestamptz[], ?, ?, ?, ?::boolean[], ?::bigint[])
                WHERE CASE WHEN %s THEN (
                    SELECT count(waybill_cancel(source, event_id)) >= 0 FROM (
                        SELECT s.source, s.event_id FROM unnest(?::text[], ?::text[]) own (source, id)
                        JOIN waybill_scheduled s ON s.event_id = own.id AND s.source = own.source
                        ORDER BY s.source, s.event_id
                    ) waiting
                ) END""".formatted(MAY_WRITE));
        mayWrite = db.prepare("SELECT pg_current_xact_id()::text::bigint WHERE " + MAY_WRITE);
        // One that waits could have been replaced, so it is the culprit only if no other is.
        firstReused = db.prepare("""
                SELECT n FROM unnest(?::text[], ?::text[], ?::text[], ?::text[]) WITH ORDINALITY e (source, id, type, key, n)
                WHERE waybill_is_reused(source, id, type, key)
                ORDER BY EXISTS (SELECT FROM waybill_scheduled s WHERE s.event_id = e.id AND s.source = e.source), n
                LIMIT 1""");
    }

    /**
     * The query that writes one event, in place of any that waits under its id. It takes {@link
     * OutgoingEvent#appendArguments}, of which the last is the condition's. Unless that holds, it changes nothing and
     * returns no row. The row has the transaction's ticket, and what {@code waybill_claim_id} said of the id.
     */
    static String appendOneWhere(String condition) {
        return """
                SELECT CASE claim
                       WHEN 'new' THEN waybill_append(id, false, source, type, key, occurred_at, content_type, headers, payload)
                       ELSE pg_current_xact_id()::text::bigint END, claim
                FROM (
                    SELECT e.*, CASE WHEN own_id THEN waybill_claim_id(source, id, type, key, true) ELSE 'new' END AS claim
                    FROM (VALUES (?, ?::boolean, ?, ?, ?, ?::timestamptz, ?, ?, ?::bytea))
                        e (id, own_id, source, type, key, occurred_at, content_type, headers, payload)
                    WHERE %s OFFSET 0
                ) claimed""".formatted(condition);
    }

    Optional<Appended> append(Connection connection, List<OutgoingEvent> events) throws SQLException {
        List<OutgoingEvent> own = ownOf(events);
        if (events.size() == 1 || own.isEmpty()) {
            return write(connection, events);
        }
        SAVEPOINT.with().execute(connection);
        try {
            Optional<Appended> appended = write(connection, events);
            RELEASE.with().execute(connection);
            return appended;
        } catch (IllegalArgumentException reused) {
            UNDO.with().execute(connection);
            throw reused;
        } catch (SQLException e) {
            if (REFUSED.equals(e.getSQLState())) {
                UNDO.with().execute(connection);
                requireRepeats(connection, own);
            }
            throw e;
        }
    }

    private Optional<Appended> write(Connection connection, List<OutgoingEvent> events) throws SQLException {
        List<OutgoingEvent> later =
                events.stream().filter(OutgoingEvent::isScheduled).toList();
        long revision = OutgoingEvent.oldestRevision(events);
        if (later.isEmpty()) {
            return writeNow(connection, events, revision);
        }
        // Asked apart, because in a read-only transaction even an insert of no rows is an error.
        OptionalLong ticket = mayWrite.with(revision).firstNumber(connection);
        if (ticket.isEmpty()) {
            return Optional.empty();
        }
        List<OutgoingEvent> leftOut = waiting.schedule(connection, later);
        if (!leftOut.isEmpty()) {
            requireRepeats(connection, leftOut);
        }
        List<OutgoingEvent> now =
                events.stream().filter(event -> !event.isScheduled()).toList();
        // Once a part is written, the rest is not turned away.
        if (!now.isEmpty() && writeNow(connection, now, Long.MAX_VALUE).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Appended(ticket.getAsLong(), events.size() == 1 && !leftOut.isEmpty()));
    }

    private Optional<Appended> writeNow(Connection connection, List<OutgoingEvent> events, long revision)
            throws SQLException {
        if (events.size() == 1 && !events.get(0).incoming()) {
            return writeOne(connection, events.get(0), revision);
        }
        List<Object> columns = arraysOf(events);
        columns.add(texts(events, OutgoingEvent::incoming));
        columns.add(texts(events, OutgoingEvent::senderVersion));
        columns.add(revision);
        List<OutgoingEvent> own = ownOf(events);
        columns.add(texts(own, OutgoingEvent::source));
        columns.add(texts(own, OutgoingEvent::id));
        return appendAll.with(columns.toArray()).first(connection, row -> new Appended(row.getLong(1), false));
    }

    private Optional<Appended> writeOne(Connection connection, OutgoingEvent event, long revision) throws SQLException {
        return appendOne.with(event.appendArguments(revision)).first(connection, row -> switch (row.getString(2)) {
            case "reused" -> throw event.idIsReused();
            case "repeat" -> new Appended(row.getLong(1), true);
            default -> new Appended(row.getLong(1), false);
        });
    }

    private void requireRepeats(Connection connection, List<OutgoingEvent> events) throws SQLException {
        Optional<OutgoingEvent> reused = firstReused
                .with(
                        texts(events, OutgoingEvent::source),
                        texts(events, OutgoingEvent::id),
                        texts(events, OutgoingEvent::type),
                        texts(events, OutgoingEvent::key))
                .first(connection, row -> events.get(row.getInt(1) - 1));
        if (reused.isPresent()) {
            throw reused.get().idIsReused();
        }
    }

    private static List<OutgoingEvent> ownOf(List<OutgoingEvent> events) {
        return events.stream().filter(OutgoingEvent::ownId).toList();
    }
}
