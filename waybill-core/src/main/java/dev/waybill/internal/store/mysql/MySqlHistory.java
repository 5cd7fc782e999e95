package dev.waybill.internal.store.mysql;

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

record MySqlHistory(Namespace namespace) implements HistoryStore {
    @Override
    public Extent extent(Connection connection) throws SQLException {
        long head = MySqlLog.head(namespace, connection);
        return namespace
                .sql(
                        "SELECT ?, pruned_through, ?, log_retention_ms FROM waybill_installation WHERE id = 1",
                        Columns.micros("UTC_TIMESTAMP(6)"),
                        Columns.micros("pruned_until"))
                .one(
                        connection,
                        row -> new Extent(
                                Columns.instant(row, 1),
                                head,
                                row.getLong(2),
                                Columns.optionalInstant(row, 3),
                                Duration.ofMillis(row.getLong(4))));
    }

    @Override
    public Map<Long, Instant> sequencedAt(Connection connection, Collection<Long> positions) throws SQLException {
        return namespace
                .sql(
                        "SELECT position, ? FROM ? i STRAIGHT_JOIN waybill_log FORCE INDEX (PRIMARY) ON position = i.n",
                        Columns.micros("sequenced_at"),
                        Lists.ofNumbers(positions))
                .all(connection, row -> Map.entry(row.getLong(1), Columns.instant(row, 2)))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public Optional<Long> nth(Connection connection, EventSearch search, long low, long high, int n)
            throws SQLException {
        return Sql.of("SELECT l.position FROM ? ORDER BY ? LIMIT ?, 1", walk(search, low, high), order(search), n - 1)
                .first(connection, row -> row.getLong(1));
    }

    @Override
    public List<EventSummary> find(Connection connection, EventSearch search, long low, long high) throws SQLException {
        String type = search.type();
        return Sql.of(
                        "SELECT ? FROM ? AND ? AND ? AND ? AND ? ORDER BY ? LIMIT ?",
                        Columns.SUMMARY,
                        walk(search, low, high),
                        ifGiven("l.`key` = ?", search.key()),
                        ifGiven("?", type == null ? null : Columns.matches("l.type", List.of(type))),
                        ifGiven("l.sequenced_at >= ?", search.since()),
                        ifGiven("l.sequenced_at < ?", search.before()),
                        order(search),
                        search.limit())
                .all(connection, row -> Columns.summary(row, 1));
    }

    @Override
    public Optional<Long> hindmost(Connection connection) throws SQLException {
        return namespace
                .sql("SELECT position FROM waybill_cursor ORDER BY position LIMIT 1")
                .first(connection, row -> row.getLong(1));
    }

    @Override
    public long pendingThrough(Connection connection, long position, int bound) throws SQLException {
        return count(connection, namespace.sql("SELECT DISTINCT position FROM waybill_pending"), position, bound);
    }

    @Override
    public long eventsThrough(Connection connection, long position, int bound) throws SQLException {
        return count(connection, namespace.sql("SELECT position FROM waybill_log"), position, bound);
    }

    private static long count(Connection connection, Sql select, long position, int bound) throws SQLException {
        return Sql.of(
                        "SELECT COUNT(*) FROM (? FORCE INDEX (PRIMARY) WHERE position <= ? ORDER BY position LIMIT ?) p",
                        select,
                        position,
                        bound)
                .number(connection);
    }

    /** The log as {@code l}, along the index that suits the search. */
    private Sql walk(EventSearch search, long low, long high) {
        Sql along = search.id() != null
                ? Sql.of("(by_id) WHERE l.event_id = ? AND", search.id())
                : search.key() != null
                        ? Sql.of("(by_key) WHERE l.`key` = ? AND", search.key())
                        : Sql.of("(PRIMARY) WHERE");
        return namespace.sql("waybill_log l FORCE INDEX ? l.position BETWEEN ? AND ?", along, low, high);
    }

    private static Sql order(EventSearch search) {
        return Sql.of(search.isOldestFirst() ? "l.position" : "l.position DESC");
    }

    private static Sql ifGiven(String condition, @Nullable Object value) {
        return value == null ? Sql.of("TRUE") : Sql.of(condition, value);
    }
}
