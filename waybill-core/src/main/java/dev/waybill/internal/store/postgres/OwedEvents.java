package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.InspectionStore.Place;
import dev.waybill.internal.store.PayloadStore.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Samples of what a subscription has yet to apply. Each scan is cut off before its rows are filtered by type. */
record OwedEvents(Namespace namespace) {

    /** No one index has all of a subscription's rows. Ids come from the log, once the sample is chosen. */
    private static final String PENDING = """
            SELECT position AS n, type, NULL AS event_id, NULL AS source FROM (
                (SELECT position, type FROM waybill_pending WHERE subscription_id = g.id AND state = 'failed'
                 ORDER BY position LIMIT g.scan / 3)
                UNION
                (SELECT position, type FROM waybill_pending WHERE subscription_id = g.id AND due_at IS NOT NULL
                 ORDER BY due_at LIMIT g.scan / 3)
                UNION
                (SELECT position, type FROM waybill_pending WHERE subscription_id = g.id AND order_key IS NOT NULL
                 ORDER BY order_key, position LIMIT g.scan / 3)
            ) p""";

    private static final String LOG = """
            SELECT l.position AS n, l.type, l.event_id, l.source
            FROM waybill_filter(g.id) f, waybill_cursor c, LATERAL (
                SELECT position, type, event_id, source FROM waybill_ahead(c, f.patterns, f.incoming, f.plain_after,
                    c.position + g.scan / (SELECT count(*) FROM waybill_cursor WHERE subscription_id = g.id))
                OFFSET 0) l
            WHERE c.subscription_id = g.id""";

    private static final String OUTBOX = """
            SELECT seq AS n, type, event_id, source FROM (
                SELECT seq, type, event_id, source, incoming FROM waybill_outbox
                WHERE seq > (SELECT low_water FROM waybill_sequencer) ORDER BY seq LIMIT g.scan
            ) o WHERE NOT incoming OR (SELECT wants_incoming FROM waybill_subscription WHERE id = g.id)""";

    /** No index has them in the order that they were written. */
    private static final String SCHEDULED =
            "SELECT seq AS n, type, event_id, source FROM waybill_scheduled ORDER BY due_at, seq LIMIT g.scan";

    List<Row> sample(Connection connection, int subscription, List<String> patterns, Place place, int scan, int limit)
            throws SQLException {
        String rows = switch (place) {
            case PENDING -> PENDING;
            case LOG -> LOG;
            case OUTBOX -> OUTBOX;
            case SCHEDULED -> SCHEDULED;
        };
        return namespace
                .sql("""
                        SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off;
                        SELECT n, coalesce(event_id, (SELECT event_id FROM waybill_log WHERE position = n)),
                               coalesce(source, (SELECT source FROM waybill_log WHERE position = n)), type
                        FROM (
                            SELECT e.*, row_number() OVER (PARTITION BY type ORDER BY n) AS age_rank
                            FROM (VALUES (?::integer, ?::integer)) g (id, scan), LATERAL (%s) e
                            WHERE type LIKE ANY (?) ORDER BY age_rank, n LIMIT ?
                        ) chosen ORDER BY age_rank, n""".formatted(rows))
                .all(
                        connection,
                        row -> new Row(
                                place.table, row.getLong(1), row.getString(2), row.getString(3), row.getString(4)),
                        subscription,
                        scan,
                        Columns.like(patterns),
                        limit);
    }
}
