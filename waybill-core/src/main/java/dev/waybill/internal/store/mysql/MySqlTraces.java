package dev.waybill.internal.store.mysql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.waybill.EventSummary;
import dev.waybill.Trace;
import dev.waybill.Trace.State;
import dev.waybill.internal.store.Reports;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What became of events. The outbox has no index but its order, so only its newest 200,000 rows are searched. */
record MySqlTraces(Namespace namespace) {
    /** An event outside the log has position 0. */
    private static final String EVENTS = """
            (SELECT 0 AS stage, position AS place, position, bucket, event_id, source, CAST(type AS BINARY) AS type, `key`,
                    key_version, occurred_at, CAST(NULL AS DATETIME(6)) AS due_at, incoming
             FROM waybill_log FORCE INDEX (?) WHERE ? AND position < ? ORDER BY position DESC LIMIT ?)
            UNION ALL
            (SELECT 1, seq, 0, NULL, event_id, source, type, `key`, key_version, occurred_at, NULL, incoming
             FROM waybill_outbox WHERE seq > ? AND ? ORDER BY seq DESC LIMIT ?)
            UNION ALL
            (SELECT 2, seq, 0, NULL, event_id, source, type, `key`, NULL, COALESCE(occurred_at, due_at), due_at, FALSE
             FROM waybill_scheduled WHERE ? LIMIT ?)""";

    private static final String FATES = """
            SELECT CONCAT(l.stage, ' ', l.place), ?, s.name,
                   CASE WHEN d.outcome = 'skipped' THEN 'SKIPPED'
                        WHEN d.outcome IS NOT NULL THEN 'EXPIRED'
                        WHEN c.claimed_at IS NOT NULL THEN 'APPLIED'
                        WHEN p.state = 'due' THEN IF(p.error IS NULL, 'QUEUED', 'RETRYING')
                        WHEN p.state = 'running' THEN 'RUNNING'
                        WHEN p.state = 'failed' THEN 'FAILED'
                        WHEN p.state = 'waiting' THEN 'WAITING'
                        WHEN l.incoming > s.wants_incoming THEN 'NOT_WANTED'
                        WHEN (SELECT 1 FROM waybill_subscription_type t
                              WHERE t.subscription_id = s.id AND l.type LIKE t.like_pattern ESCAPE '!'
                                AND (l.position = 0 OR l.position > t.after_position
                                     OR (l.occurred_at >= t.history_from AND l.position > t.history_after))
                              LIMIT 1) IS NULL THEN 'NOT_WANTED'
                        WHEN l.due_at IS NOT NULL THEN 'SCHEDULED'
                        WHEN l.position = 0 OR l.position > lane.position THEN 'QUEUED'
                        WHEN s.kind = 'relay' THEN 'APPLIED'
                        ELSE 'NOT_WANTED' END,
                   ?, ?, p.attempts, CAST(COALESCE(d.error, p.error) AS BINARY),
                   IF(p.state = 'waiting' OR (p.state IS NULL AND c.claimed_at IS NULL), (
                       SELECT (SELECT event_id FROM waybill_log WHERE position = head.position)
                       FROM waybill_pending head FORCE INDEX (by_key)
                       WHERE head.subscription_id = s.id AND head.order_key = l.`key` AND head.state <> 'waiting' LIMIT 1
                   ), NULL),
                   a.actor, a.reason
            FROM (?) l
            LEFT JOIN waybill_subscription s ON TRUE
            LEFT JOIN waybill_cursor lane
              ON lane.subscription_id = s.id AND l.bucket BETWEEN lane.first_bucket AND lane.last_bucket
            LEFT JOIN waybill_pending p FORCE INDEX (PRIMARY) ON p.position = l.position AND p.subscription_id = s.id
            LEFT JOIN waybill_dropped d FORCE INDEX (PRIMARY) ON d.position = l.position AND d.subscription_id = s.id
            LEFT JOIN waybill_action a ON a.id = d.action_id
            LEFT JOIN waybill_claim c FORCE INDEX (PRIMARY)
              ON c.consumer = CAST(CONCAT('listener:', s.id) AS BINARY) AND c.source = l.source AND c.event_id = l.event_id
            ORDER BY l.stage DESC, l.place DESC, s.name""";

    private record Row(String place, EventSummary event, Trace.@Nullable Fate fate) {}

    Trace find(Connection connection, String column, String index, String value, long before, int limit)
            throws SQLException {
        Sql matches = Sql.of(column + " = ?", value);
        int outsideLog = before == Long.MAX_VALUE ? limit : 0;
        long outboxFrom =
                namespace.sql("SELECT MAX(seq) - 200000 FROM waybill_outbox").number(connection);
        Sql events = namespace.sql(
                EVENTS, Sql.of(index), matches, before, limit, outboxFrom, matches, outsideLog, matches, outsideLog);
        Sql at = Columns.micros(
                "COALESCE(d.dropped_at, c.claimed_at, p.failed_at, IF(p.state = 'due', p.due_at, NULL))");
        Collection<List<Row>> byEvent = namespace
                .sql(FATES, Columns.SUMMARY, at, Columns.micros("l.due_at"), events)
                .all(connection, MySqlTraces::row)
                .stream()
                .collect(groupingBy(Row::place, LinkedHashMap::new, toList()))
                .values();
        return new Reports.Traced(
                byEvent.stream()
                        .<Trace.Journey>map(rows -> new Reports.Route(
                                rows.get(0).event(),
                                rows.stream()
                                        .map(Row::fate)
                                        .filter(Objects::nonNull)
                                        .toList()))
                        .toList(),
                namespace
                        .sql(
                                "SELECT ? FROM waybill_installation WHERE pruned_until IS NOT NULL",
                                Columns.micros("pruned_until"))
                        .first(connection, row -> Columns.instant(row, 1))
                        .orElse(null));
    }

    private static Row row(ResultSet row) throws SQLException {
        String subscription = Columns.optionalText(row, 9);
        return new Row(
                row.getString(1), Columns.summary(row, 2), subscription == null ? null : fate(subscription, row));
    }

    private static Trace.Fate fate(String subscription, ResultSet row) throws SQLException {
        State state = State.valueOf(row.getString(10));
        String behind = state == State.WAITING || state == State.QUEUED ? Columns.optionalText(row, 15) : null;
        return new Reports.Outcome(
                subscription,
                behind == null ? state : State.WAITING,
                Columns.optionalInstant(row, state == State.SCHEDULED ? 12 : 11),
                row.getInt(13),
                Columns.optionalText(row, 14),
                behind,
                Columns.optionalText(row, 16),
                Columns.optionalText(row, 17));
    }
}
