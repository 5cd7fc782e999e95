package dev.waybill.internal.store.postgres;

import dev.waybill.Status;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.TableNames;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The status. It reads a bounded number of rows, and scales a backlog that is larger from the part that it read. */
final class PostgresStatus {

    private final Namespace namespace;
    private final Sql subscriptions;
    private final Sql installation;
    private final Sql tableBytes;
    private final Sql setAside;

    PostgresStatus(Namespace namespace) {
        this.namespace = namespace;
        subscriptions = namespace.sql("""
                WITH whole AS MATERIALIZED (
                    SELECT head, now() - log_retention AS retained_since,
                           greatest(200, 200000 / (SELECT count(*) + 1 FROM waybill_cursor WHERE position < head)) AS span
                    FROM waybill_installation, waybill_head() head
                ), lanes AS MATERIALIZED (
                    SELECT c.subscription_id AS id, count(*) FILTER (WHERE NOT c.split_off) AS lanes,
                           max(c.moved_at) AS moved_at, min(a.oldest) AS oldest,
                           min(c.position) + 1 AS first_needed,
                           sum(a.found * greatest(1, (w.head - c.position)::float8 / w.span)) AS ahead,
                           bool_and(w.head - c.position <= w.span AND c.position >= least(w.head, f.plain_after)) AS exact,
                           min(greatest(a.oldest, c.moved_at)) FILTER (WHERE a.found > 0) AS stuck_since
                    FROM whole w, waybill_cursor c, waybill_filter(c.subscription_id) f, LATERAL (
                        SELECT count(*) AS found, min(sequenced_at) AS oldest
                        FROM waybill_ahead(c, f.patterns, f.incoming, 0, least(w.head, c.position + w.span))) a
                    GROUP BY c.subscription_id
                ), pending AS MATERIALIZED (
                    SELECT subscription_id AS id, sum(count(*)) OVER () < 1000000 AS exact,
                           count(*) FILTER (WHERE state <> 'failed') AS open,
                           count(*) FILTER (WHERE state = 'waiting') AS waiting,
                           count(*) FILTER (WHERE due_at IS NOT NULL AND error IS NOT NULL) AS retrying,
                           min(position) AS first, min(due_at) AS due_at,
                           min(outage_since) FILTER (WHERE due_at IS NOT NULL) AS outage_since,
                           max(failures) FILTER (WHERE due_at IS NOT NULL) AS most_failures,
                           min(position) FILTER (WHERE due_at IS NOT NULL AND failures >= 2) AS first_failed_twice
                    FROM (SELECT subscription_id, state, position, due_at, error, outage_since,
                                 attempts - (state = 'running')::integer AS failures
                          FROM waybill_pending LIMIT 1000000) p
                    GROUP BY subscription_id
                ), outbox AS MATERIALIZED (
                    SELECT type, incoming, count(*) AS found, min(published_at) AS oldest,
                           sum(count(*)) OVER () < 100000 AS exact,
                           (SELECT max(seq) - min(seq) + 1 FROM waybill_outbox) / sum(count(*)) OVER () AS scale
                    FROM (SELECT type, incoming, published_at FROM waybill_outbox ORDER BY seq LIMIT 100000) o
                    GROUP BY type, incoming
                )
                SELECT s.name, s.kind,
                       ARRAY(SELECT pattern FROM waybill_subscription_type WHERE subscription_id = s.id ORDER BY pattern),
                       l.lanes, s.paused, coalesce(s.attended_until, s.created_at + interval '30 seconds') < now(),
                       NOT s.paused AND least(l.stuck_since, CASE WHEN least(p.due_at, o.oldest) IS NOT NULL
                           THEN greatest(least(p.due_at, o.oldest), l.moved_at) END) < now() - s.patience,
                       p.outage_since,
                       round(l.ahead + coalesce(p.open, 0) + coalesce(o.found, 0))::bigint,
                       l.exact AND coalesce((SELECT bool_and(exact) FROM pending), true)
                               AND coalesce((SELECT bool_and(exact) FROM outbox), true),
                       (extract(epoch FROM now() - least(l.oldest, o.oldest,
                           (SELECT sequenced_at FROM waybill_log WHERE position = p.first))) * 1000)::bigint,
                       p.retrying, p.waiting,
                       (SELECT count(*) FROM waybill_pending WHERE subscription_id = s.id AND state = 'failed'),
                       l.moved_at,
                       (SELECT sequenced_at FROM waybill_log WHERE position = least(l.first_needed, p.first))
                           < least(w.retained_since, now() - s.patience),
                       p.most_failures,
                       (SELECT (extract(epoch FROM now() - sequenced_at) * 1000)::bigint FROM waybill_log
                        WHERE position = p.first_failed_twice)
                FROM whole w, waybill_subscription s JOIN lanes l USING (id) LEFT JOIN pending p USING (id), LATERAL (
                    SELECT sum(found * CASE WHEN exact THEN 1 ELSE scale END) AS found, min(oldest) AS oldest
                    FROM outbox, waybill_filter(s.id) f
                    WHERE type LIKE ANY (f.patterns) AND (f.incoming OR NOT outbox.incoming)) o
                ORDER BY s.name""");
        installation = namespace.sql("""
                SELECT waybill_head(), (extract(epoch FROM log_retention) * 1000)::bigint,
                       (extract(epoch FROM claim_retention) * 1000)::bigint, now(), pruned_until
                FROM waybill_installation""");
        setAside = namespace.sql("SELECT inbox, count(*) FROM waybill_set_aside GROUP BY inbox");
        tableBytes = new Sql("SELECT name, pg_total_relation_size((? || name)::regclass) FROM unnest(?::text[]) name");
    }

    Status read(Connection connection) throws SQLException {
        List<Status.Subscription> all = subscriptions.all(connection, PostgresStatus::subscription);
        Map<String, Long> bytes = new TreeMap<>();
        tableBytes
                .all(
                        connection,
                        row -> Map.entry(row.getString(1), row.getLong(2)),
                        namespace.render("waybill_"),
                        Sql.texts(TableNames.GROWING))
                .forEach(table -> bytes.put(table.getKey(), table.getValue()));
        Map<String, Long> aside = new TreeMap<>();
        setAside.all(connection, row -> Map.entry(row.getString(1), row.getLong(2)))
                .forEach(inbox -> aside.put(inbox.getKey(), inbox.getValue()));
        return installation.one(
                connection,
                row -> new Reports.Overview(
                        Columns.instant(row, 4),
                        List.copyOf(all),
                        Collections.unmodifiableMap(aside),
                        row.getLong(1),
                        Columns.optionalInstant(row, 5),
                        Duration.ofMillis(row.getLong(2)),
                        Duration.ofMillis(row.getLong(3)),
                        Collections.unmodifiableMap(bytes)));
    }

    private static Status.Subscription subscription(ResultSet row) throws SQLException {
        return new Reports.Standing(
                row.getString(1),
                Columns.kind(row, 2),
                Sql.list(row.getArray(3), String[].class),
                row.getInt(4),
                row.getBoolean(5),
                row.getBoolean(6),
                row.getBoolean(7),
                Columns.optionalInstant(row, 8),
                row.getLong(9),
                row.getBoolean(10),
                Columns.millis(row, 11),
                row.getLong(12),
                row.getLong(13),
                row.getLong(14),
                Columns.instant(row, 15),
                row.getBoolean(16),
                row.getInt(17),
                Columns.millis(row, 18));
    }
}
