package dev.waybill.internal.store.postgres;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.internal.store.FailureStore;
import dev.waybill.internal.store.Reports;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

final class PostgresFailures implements FailureStore {

    /** The selected rows as {@code selected}. The last parameter is left for the statement's limit. */
    private static final String SELECTED = """
            WITH selected AS NOT MATERIALIZED (
                SELECT p.* FROM waybill_pending p, (
                    SELECT ?::text AS subscription, ?::bigint[] AS positions, ?::text AS id, ?::text AS type,
                           ?::text AS error_group, ?::text AS error, ?::timestamptz AS since, ?::timestamptz AS until,
                           ?::bigint AS after, ?::text AS after_subscription
                ) f
                WHERE p.state = 'failed'
                  AND (f.subscription IS NULL OR p.subscription_id =
                       (SELECT subscription_id FROM waybill_subscription_name WHERE name = f.subscription))
                  AND (f.positions IS NULL OR p.position = ANY (f.positions))
                  AND (f.id IS NULL OR p.position = ANY (ARRAY(SELECT position FROM waybill_log WHERE event_id = f.id)))
                  AND (f.type IS NULL OR p.type LIKE f.type)
                  AND (f.error_group IS NULL OR p.error_group = f.error_group)
                  AND (f.error IS NULL OR strpos(p.error, f.error) > 0)
                  AND (f.since IS NULL OR p.failed_at >= f.since) AND (f.until IS NULL OR p.failed_at < f.until)
                  AND (f.after IS NULL OR (p.position, p.subscription_id) > (f.after,
                       (SELECT subscription_id FROM waybill_subscription_name WHERE name = f.after_subscription)))
            )
            """;

    /** Each selection gets its own plan, in which the filters that it does not use fall away. */
    private static final String PLAN_EACH = "SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL jit = off; ";

    private final Sql list;
    private final Sql groups;
    private final Sql find;
    private final Sql lock;
    private final Sql retry;
    private final Sql skip;

    PostgresFailures(Namespace namespace) {
        list = namespace.sql(PLAN_EACH + SELECTED + """
                SELECT s.name, p.attempts, p.error, p.failed_at,
                       l.position, l.event_id, l.source, l.type, l.key, l.key_version, l.occurred_at
                FROM (SELECT * FROM selected ORDER BY position, subscription_id LIMIT ?) p
                JOIN waybill_subscription s ON s.id = p.subscription_id,
                LATERAL (SELECT * FROM waybill_log WHERE position = p.position OFFSET 0) l
                ORDER BY p.position, p.subscription_id""");
        groups = namespace.sql(PLAN_EACH + SELECTED + """
                SELECT (SELECT name FROM waybill_subscription WHERE id = p.subscription_id) AS name, error_group, count(*),
                       coalesce(sum((SELECT count(*) - 1 FROM waybill_pending w
                                     WHERE w.subscription_id = p.subscription_id AND w.order_key = p.order_key))
                                FILTER (WHERE order_key IS NOT NULL), 0),
                       min(failed_at), max(failed_at)
                FROM selected p GROUP BY subscription_id, error_group ORDER BY count(*) DESC, name, error_group LIMIT ?""");
        find = namespace.sql(PLAN_EACH + SELECTED
                + "SELECT subscription_id, position FROM selected ORDER BY position, subscription_id LIMIT ?");
        lock = namespace.sql("""
                SELECT position FROM waybill_pending
                WHERE subscription_id = ? AND position = ANY (?) AND state = 'failed' FOR UPDATE""");
        retry = namespace.sql("""
                UPDATE waybill_pending
                SET state = 'due', attempts = 0, due_at = clock_timestamp(), failed_at = NULL, displaced_token = NULL
                WHERE subscription_id = ? AND position = ANY (?) AND state = 'failed'""");
        skip = namespace.sql("SET LOCAL enable_seqscan = off; SELECT waybill_drop(?, ?, 'skipped', ?)");
    }

    @Override
    public List<FailedEvent> list(Connection connection, Failures selection, int limit) throws SQLException {
        return list.all(
                connection,
                row -> new Reports.Failure(
                        row.getString(1),
                        Columns.summary(row, 5),
                        row.getInt(2),
                        row.getString(3),
                        Columns.instant(row, 4)),
                parameters(selection, limit));
    }

    @Override
    public List<FailureGroup> groups(Connection connection, Failures selection, int limit) throws SQLException {
        return groups.all(
                connection,
                row -> new Reports.Group(
                        row.getString(1),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        Columns.instant(row, 5),
                        Columns.instant(row, 6)),
                parameters(selection, limit));
    }

    @Override
    public Map<Integer, List<Long>> find(Connection connection, Failures selection, int limit) throws SQLException {
        return find
                .all(connection, row -> Map.entry(row.getInt(1), row.getLong(2)), parameters(selection, limit))
                .stream()
                .collect(groupingBy(Map.Entry::getKey, TreeMap::new, mapping(Map.Entry::getValue, toList())));
    }

    @Override
    public List<Long> lock(Connection connection, int subscription, List<Long> positions) throws SQLException {
        return lock.all(connection, row -> row.getLong(1), subscription, Sql.longs(positions));
    }

    @Override
    public int retry(Connection connection, int subscription, List<Long> positions) throws SQLException {
        return retry.execute(connection, subscription, Sql.longs(positions));
    }

    @Override
    public void skip(Connection connection, int subscription, List<Long> positions, long action) throws SQLException {
        skip.execute(connection, subscription, Sql.longs(positions), action);
    }

    private static @Nullable Object[] parameters(Failures selection, int limit) {
        String type = selection.type();
        List<Long> positions = selection.positions();
        return new @Nullable Object[] {
            selection.subscription(),
            positions == null ? null : Sql.longs(positions),
            selection.id(),
            type == null ? null : Columns.like(type),
            selection.group(),
            selection.errorText(),
            selection.since(),
            selection.until(),
            selection.afterPosition(),
            selection.afterSubscription(),
            limit
        };
    }
}
