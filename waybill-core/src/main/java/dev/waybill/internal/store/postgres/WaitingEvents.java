package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.arraysOf;
import static dev.waybill.internal.store.postgres.PostgresDriver.texts;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/**
 * Scheduling, replacing, moving and cancelling events. Each locks an event's row before its claim, as the node that
 * publishes it does. A row is changed in place, so that whoever waits for it finds it again. It takes a new seq, by which
 * an erasure can tell that it has changed.
 */
final class WaitingEvents {

    private final Prepared schedule;
    private final Prepared reschedule;
    private final Prepared cancel;

    WaitingEvents(PostgresDialect db) {
        // Locks are taken in sorted order, and seqs in the given one. A generated id is claimed too, because its
        // publisher may use it again.
        schedule = db.prepare("""
                WITH given AS MATERIALIZED (
                    SELECT g.*, CASE WHEN g.own_id THEN (
                        SELECT true FROM waybill_scheduled s WHERE s.event_id = g.id AND s.source = g.source FOR UPDATE
                    ) END AS waiting
                    FROM (
                        SELECT * FROM unnest(?::text[], ?::boolean[], ?::text[], ?::text[], ?::text[], ?::timestamptz[],
                                             ?::text[], ?::text[], ?::bytea[], ?::timestamptz[], ?::interval[])
                            WITH ORDINALITY AS e (id, own_id, source, type, key, occurred_at, content_type, headers,
                                                  payload, due_at, delay, n)
                        ORDER BY source COLLATE "C", id COLLATE "C"
                    ) g
                ), claimed AS (
                    INSERT INTO waybill_claim (consumer, source, event_id)
                    SELECT 'publish', source, id FROM given ORDER BY source COLLATE "C", id COLLATE "C"
                    ON CONFLICT DO NOTHING
                    RETURNING source, event_id
                ), written AS (
                    INSERT INTO waybill_scheduled
                        (source, event_id, due_at, occurred_at, own_id, type, key, content_type, headers, payload)
                    SELECT source, id, coalesce(due_at, statement_timestamp() + delay), occurred_at, true, type, key,
                           content_type, headers, payload
                    FROM given WHERE (source, id) IN (SELECT * FROM claimed) OR waiting ORDER BY n
                    ON CONFLICT (event_id, source) DO UPDATE
                    SET seq = DEFAULT, due_at = excluded.due_at, occurred_at = excluded.occurred_at, own_id = true,
                        type = excluded.type, key = excluded.key, content_type = excluded.content_type,
                        headers = excluded.headers, payload = excluded.payload
                    RETURNING source, event_id
                )
                SELECT n FROM given WHERE (source, id) NOT IN (SELECT * FROM written) ORDER BY n""");
        reschedule = db.prepare("""
                UPDATE waybill_scheduled SET due_at = ?::timestamptz, seq = DEFAULT WHERE event_id = ? AND source = ?
                RETURNING pg_current_xact_id()::text::bigint""");
        cancel = db.prepare("""
                WITH cancelled AS MATERIALIZED (SELECT waybill_cancel(?, ?) AS found), recorded AS (
                    INSERT INTO waybill_claim (consumer, source, event_id, claimed_at)
                    SELECT ?, ?, ?, statement_timestamp() FROM cancelled WHERE found
                    ON CONFLICT (event_id, consumer, source) DO UPDATE SET claimed_at = excluded.claimed_at
                )
                SELECT found FROM cancelled""");
    }

    /** Returns the events that were left out, because their ids have gone out already. */
    List<OutgoingEvent> schedule(Connection connection, List<OutgoingEvent> events) throws SQLException {
        List<OutgoingEvent> leftOut = write(connection, events);
        // Most are repeats. But if the statement waited for an id's first scheduler, it could not see that row.
        return leftOut.isEmpty() ? leftOut : write(connection, leftOut);
    }

    OptionalLong reschedule(Connection connection, String source, String id, Instant due) throws SQLException {
        return reschedule.with(due, id, source).firstNumber(connection);
    }

    boolean cancel(Connection connection, String source, String id) throws SQLException {
        return cancel.with(source, id, PublishStore.cancellationOf(id), source, id)
                .isTrue(connection);
    }

    /** Returns the events whose ids were claimed and had no row. */
    private List<OutgoingEvent> write(Connection connection, List<OutgoingEvent> events) throws SQLException {
        List<Object> columns = arraysOf(events);
        columns.add(texts(events, OutgoingEvent::dueAt));
        columns.add(texts(events, OutgoingEvent::delay));
        return schedule.with(columns.toArray()).all(connection, row -> events.get(row.getInt(1) - 1));
    }
}
