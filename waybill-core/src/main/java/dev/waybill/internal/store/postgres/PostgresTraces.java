package dev.waybill.internal.store.postgres;

import dev.waybill.EventSummary;
import dev.waybill.Trace;
import dev.waybill.internal.store.Reports;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What became of events. The outbox has no index but its order, so only its newest 200,000 rows are searched. */
final class PostgresTraces {

    /** Follows a query named {@code events}. An event outside the log has position 0. */
    private static final String FATES = """
            SELECT e.n, e.position, e.event_id, e.source, e.type, e.key, e.key_version, e.occurred_at, s.name,
                   CASE WHEN d.outcome = 'skipped' THEN 'SKIPPED'
                        WHEN d.outcome IS NOT NULL THEN 'EXPIRED'
                        WHEN c.claimed_at IS NOT NULL THEN 'APPLIED'
                        WHEN p.state = 'due' THEN CASE WHEN p.error IS NULL THEN 'QUEUED' ELSE 'RETRYING' END
                        WHEN p.state IS NOT NULL THEN upper(p.state)
                        WHEN s.kind = 'relay' AND w.wanted AND NOT u.ahead THEN 'APPLIED'
                        WHEN NOT u.ahead THEN 'NOT_WANTED'
                        WHEN e.due_at IS NOT NULL THEN 'SCHEDULED'
                        WHEN b.event_id IS NOT NULL THEN 'WAITING'
                        ELSE 'QUEUED' END,
                   coalesce(d.dropped_at, c.claimed_at, p.failed_at, CASE WHEN p.state = 'due' THEN p.due_at END,
                            CASE WHEN u.ahead THEN e.due_at END),
                   p.attempts, coalesce(d.error, p.error),
                   CASE WHEN c.claimed_at IS NULL AND e.due_at IS NULL AND coalesce(p.state = 'waiting', u.ahead)
                        THEN b.event_id END,
                   a.actor, a.reason
            FROM (SELECT row_number() OVER (ORDER BY stage DESC, place DESC) AS n, * FROM events) e
            LEFT JOIN waybill_subscription s ON true
            LEFT JOIN LATERAL (SELECT * FROM waybill_pending WHERE position = e.position AND subscription_id = s.id OFFSET 0) p ON true
            LEFT JOIN LATERAL (SELECT * FROM waybill_dropped WHERE position = e.position AND subscription_id = s.id OFFSET 0) d ON true
            LEFT JOIN LATERAL (SELECT * FROM waybill_action WHERE id = d.action_id OFFSET 0) a ON true
            LEFT JOIN LATERAL (
                SELECT claimed_at FROM waybill_claim
                WHERE consumer = 'listener:' || s.id AND source = e.source AND event_id = e.event_id OFFSET 0) c ON true
            LEFT JOIN LATERAL (
                SELECT (SELECT event_id FROM waybill_log WHERE position = h.position) FROM waybill_pending h
                WHERE c.claimed_at IS NULL AND h.subscription_id = s.id AND h.state <> 'waiting'
                  AND h.order_key BETWEEN e.key AND e.key
                ORDER BY h.order_key, h.position LIMIT 1) b ON true
            LEFT JOIN LATERAL (
                SELECT (SELECT * FROM waybill_wants(
                    s.id, e.type, coalesce(nullif(e.position, 0), 9e18::bigint), e.occurred_at, e.incoming)) IS NOT NULL AS wanted
                OFFSET 0) w ON true
            LEFT JOIN LATERAL (
                SELECT w.wanted AND (e.position = 0 OR e.position > (
                           SELECT position FROM waybill_cursor
                           WHERE subscription_id = s.id AND e.bucket BETWEEN first_bucket AND last_bucket)) AS ahead
                OFFSET 0) u ON true
            ORDER BY e.n, s.name""";

    /** The column to search by is filled in, and how to search the log by it. */
    private static final String EVENTS = """
            SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_seqscan = off;
            SET LOCAL enable_bitmapscan = off;
            WITH events AS (
                (SELECT 0 AS stage, position AS place, position, bucket, event_id, source, type, key, key_version,
                        occurred_at, NULL::timestamptz AS due_at, incoming
                 FROM waybill_log WHERE %2$s LIMIT ?)
                UNION ALL
                (SELECT 1, seq, 0, NULL, event_id, source, type, key, key_version, occurred_at, NULL, incoming
                 FROM (SELECT * FROM waybill_outbox ORDER BY seq DESC LIMIT 200000) o WHERE %1$s = ? LIMIT ?)
                UNION ALL
                (SELECT 2, seq, 0, NULL, event_id, source, type, key, NULL, coalesce(occurred_at, due_at), due_at, false
                 FROM waybill_scheduled WHERE %1$s = ? LIMIT ?)
            )
            """;

    private final Sql byId;
    private final Sql byKey;
    private final Sql prunedUntil;

    PostgresTraces(Namespace namespace) {
        // Each order is one that the primary key cannot give, or the planner might walk the whole log along it.
        byId = namespace.sql(EVENTS.formatted(
                        "event_id", "event_id = ? AND (event_id, position) < (?::text, ?) ORDER BY position + 0 DESC")
                + FATES);
        byKey = namespace.sql(EVENTS.formatted("key", """
                key >= ?::text AND (key, position) < (?::text, ?) ORDER BY key DESC, position DESC""") + FATES);
        prunedUntil = namespace.sql("SELECT pruned_until FROM waybill_installation");
    }

    Trace byId(Connection connection, String id, int limit) throws SQLException {
        return trace(byId, connection, id, Long.MAX_VALUE, limit);
    }

    Trace byKey(Connection connection, String key, long before, int limit) throws SQLException {
        return trace(byKey, connection, key, before, limit);
    }

    private Trace trace(Sql sql, Connection connection, String value, long before, int limit) throws SQLException {
        int outsideLog = before == Long.MAX_VALUE ? limit : 0;
        List<Trace.Journey> journeys = sql.query(
                connection,
                PostgresTraces::journeys,
                value,
                value,
                before,
                limit,
                value,
                outsideLog,
                value,
                outsideLog);
        return new Reports.Traced(
                journeys,
                prunedUntil
                        .one(connection, row -> Optional.ofNullable(Columns.optionalInstant(row, 1)))
                        .orElse(null));
    }

    private static List<Trace.Journey> journeys(ResultSet rows) throws SQLException {
        List<EventSummary> events = new ArrayList<>();
        List<List<Trace.Fate>> fates = new ArrayList<>();
        while (rows.next()) {
            if (rows.getInt(1) > events.size()) {
                events.add(Columns.summary(rows, 2));
                fates.add(new ArrayList<>());
            }
            if (rows.getString(9) != null) {
                fates.get(fates.size() - 1)
                        .add(new Reports.Outcome(
                                rows.getString(9),
                                Trace.State.valueOf(rows.getString(10)),
                                Columns.optionalInstant(rows, 11),
                                rows.getInt(12),
                                rows.getString(13),
                                rows.getString(14),
                                rows.getString(15),
                                rows.getString(16)));
            }
        }
        return IntStream.range(0, events.size())
                .<Trace.Journey>mapToObj(i -> new Reports.Route(events.get(i), List.copyOf(fates.get(i))))
                .toList();
    }
}
