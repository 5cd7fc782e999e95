package dev.waybill.internal.store.postgres;

import static java.util.stream.Collectors.toMap;

import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.internal.store.HistoryStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

record PostgresHistory(Namespace namespace) implements HistoryStore {

    private static final String ON_INDEXES = """
            SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_seqscan = off;
            SET LOCAL enable_bitmapscan = off; SET LOCAL max_parallel_workers_per_gather = 0;
            """;

    /** One way through the log. Its condition takes a value and two positions. */
    private record Walk(String condition, @Nullable String value, String order) {}

    @Override
    public Extent extent(Connection connection) throws SQLException {
        return namespace
                .sql("""
                        SELECT now(), waybill_head(), pruned_through, pruned_until,
                               (extract(epoch FROM log_retention) * 1000)::bigint
                        FROM waybill_installation""")
                .one(
                        connection,
                        row -> new Extent(
                                Columns.instant(row, 1),
                                row.getLong(2),
                                row.getLong(3),
                                Columns.optionalInstant(row, 4),
                                Duration.ofMillis(row.getLong(5))));
    }

    @Override
    public Map<Long, Instant> sequencedAt(Connection connection, Collection<Long> positions) throws SQLException {
        return namespace
                .sql(ON_INDEXES + "SELECT position, sequenced_at FROM waybill_log WHERE position = ANY (?)")
                .all(connection, row -> Map.entry(row.getLong(1), Columns.instant(row, 2)), Sql.longs(positions))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public Optional<Long> nth(Connection connection, EventSearch search, long low, long high, int n)
            throws SQLException {
        Walk walk = walk(search);
        return namespace
                .sql(ON_INDEXES
                        + "SELECT position FROM waybill_log WHERE %s ORDER BY %s OFFSET ? LIMIT 1"
                                .formatted(walk.condition(), walk.order()))
                .first(connection, row -> row.getLong(1), walk.value(), low, high, n - 1);
    }

    @Override
    public List<EventSummary> find(Connection connection, EventSearch search, long low, long high) throws SQLException {
        Walk walk = walk(search);
        String type = search.type();
        return namespace
                .sql(ON_INDEXES + """
                        SELECT position, event_id, source, type, key, key_version, occurred_at FROM waybill_log
                        WHERE %s AND coalesce(key, '') = coalesce(?, key, '') AND type LIKE ?
                          AND sequenced_at >= coalesce(?::timestamptz, '-infinity')
                          AND sequenced_at < coalesce(?::timestamptz, 'infinity')
                        ORDER BY %s LIMIT ?""".formatted(walk.condition(), walk.order()))
                .all(
                        connection,
                        row -> Columns.summary(row, 1),
                        walk.value(),
                        low,
                        high,
                        search.key(),
                        type == null ? "%" : Columns.like(type),
                        search.since(),
                        search.before(),
                        search.limit());
    }

    @Override
    public Optional<Long> hindmost(Connection connection) throws SQLException {
        return namespace
                .sql("SELECT position FROM waybill_cursor ORDER BY position LIMIT 1")
                .first(connection, row -> row.getLong(1));
    }

    @Override
    public long pendingThrough(Connection connection, long position, int bound) throws SQLException {
        return count(connection, "SELECT DISTINCT position FROM waybill_pending", position, bound);
    }

    @Override
    public long eventsThrough(Connection connection, long position, int bound) throws SQLException {
        return count(connection, "SELECT position FROM waybill_log", position, bound);
    }

    private long count(Connection connection, String select, long position, int bound) throws SQLException {
        return namespace
                .sql(ON_INDEXES + "SELECT count(*) FROM (" + select
                        + " WHERE position <= ? ORDER BY position LIMIT ?) p")
                .one(connection, row -> row.getLong(1), position, bound);
    }

    /** The orders by id and key are ones that the primary key cannot give, or the planner might walk the log along it. */
    private static Walk walk(EventSearch search) {
        String direction = search.isOldestFirst() ? "" : " DESC";
        if (search.id() != null) {
            return new Walk("event_id = ? AND position + 0 BETWEEN ? AND ?", search.id(), "position + 0" + direction);
        }
        if (search.key() != null) {
            return new Walk(
                    "key = ANY (ARRAY[?::text]) AND position BETWEEN ? AND ?",
                    search.key(),
                    "key" + direction + ", position" + direction);
        }
        return new Walk("?::text IS NULL AND position BETWEEN ? AND ?", null, "position" + direction);
    }
}
