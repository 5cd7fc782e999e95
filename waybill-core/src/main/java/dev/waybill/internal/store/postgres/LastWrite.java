package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Reached;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * An event and its transaction's commit, in one round trip. Only an error can stop that commit, so a guard raises one,
 * inside a savepoint that leaves the transaction whole. It does so if the event was turned away, and if the write had to wait:
 * its client may have given up by then, found nothing committed, and begun the work again.
 */
final class LastWrite {

    private static final String CURRENT = "NOT EXISTS (SELECT FROM waybill_sealed_type WHERE revision > ?)";
    /** A statement's own timestamp is taken after its wait for table locks. */
    private static final String BEGAN =
            "SELECT set_config('waybill.write', (date_part('epoch', clock_timestamp()) * 1000)::bigint::text, true); ";

    private static final String NOTE = """
            set_config('waybill.write',
                       CASE WHEN date_part('epoch', clock_timestamp()) * 1000 - current_setting('waybill.write')::bigint < 250
                            THEN 'prompt' ELSE 'late' END, true)""";
    private static final String GUARDED_COMMIT = """
            ; SAVEPOINT waybill;
            SELECT waybill_hold_commit() WHERE current_setting('waybill.write') <> 'prompt';
            COMMIT""";
    private static final Prepared UNDO_GUARD = new Prepared("ROLLBACK TO waybill; RELEASE waybill");
    private static final String NOT_WRITTEN = "WB001";
    private static final String LATE = "WB002";

    private final Prepared keyed;
    private final Prepared any;

    LastWrite(PostgresDialect db) {
        // What waybill_append does for the commonest event, without the cost of calling it.
        keyed = db.prepare(BEGAN + """
                WITH locked AS (
                    INSERT INTO waybill_key AS k (key, version) SELECT ?, 1 WHERE %s
                    ON CONFLICT (key) DO UPDATE SET version = k.version + 1
                    RETURNING key, version
                )
                INSERT INTO waybill_outbox (key, key_version, event_id, source, type, occurred_at, content_type, headers, payload)
                SELECT key, version, ?, ?, ?, coalesce(?::timestamptz, clock_timestamp()), ?, ?, ? FROM locked
                RETURNING %s""".formatted(CURRENT, NOTE) + GUARDED_COMMIT);
        any = db.prepare(BEGAN
                + "SELECT %s FROM (%s OFFSET 0) written WHERE claim <> 'reused'"
                        .formatted(NOTE, Appends.appendOneWhere(CURRENT))
                + GUARDED_COMMIT);
    }

    Reached sendWithCommit(Connection connection, OutgoingEvent event) throws SQLException {
        try {
            send(connection, event);
        } catch (SQLException e) {
            boolean late = LATE.equals(e.getSQLState());
            if (!late && !NOT_WRITTEN.equals(e.getSQLState())) {
                throw e;
            }
            UNDO_GUARD.with().execute(connection);
            return late ? Reached.WRITTEN : Reached.NOTHING;
        }
        // No round trip: it tells a pool or a wrapping driver that the transaction is over.
        connection.commit();
        return Reached.COMMITTED;
    }

    private void send(Connection connection, OutgoingEvent event) throws SQLException {
        if (event.key() != null && !event.ownId()) {
            keyed.with(
                            event.key(),
                            event.revision(),
                            event.id(),
                            event.source(),
                            event.type(),
                            event.time(),
                            event.contentType(),
                            event.headers(),
                            event.payload())
                    .execute(connection);
        } else {
            any.with(event.appendArguments(event.revision())).execute(connection);
        }
    }
}
