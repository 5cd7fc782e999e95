package dev.waybill.internal.store;

import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reading the log as a history, along its primary key and its indexes on id and key. */
public record HistoryStore(Dialect db) {

    /** The log's last position, in a query of {@code waybill_installation}. */
    public static final String HEAD = "GREATEST(pruned_through, COALESCE((SELECT MAX(position) FROM waybill_log), 0))";

    /** Whether a row of the log named {@code l} still has its event, which a removed tenant's rows do not. */
    static final Sql NOT_REMOVED = Sql.of("l.bucket >= 0");

    /** Past {@code prunedThrough} the positions have no gaps and their times rise. Up to it, pending events linger. */
    public record Extent(
            Instant now,
            long head,
            long prunedThrough,
            @Nullable Instant prunedUntil,
            Duration retention,
            Duration claimRetention) {}

    /** One way through the log, which it names {@code l}. */
    record Walk(Sql rows, Sql order) {}

    public Extent extent(Connection connection) throws SQLException {
        Query query = db.sql("""
                SELECT {time {now}}, ?, pruned_through, {time pruned_until}, {millis log_retention}, {millis claim_retention}
                FROM waybill_installation WHERE id = 1""", db.sql(HEAD));
        return query.one(
                connection,
                row -> new Extent(
                        Columns.instant(row, 1),
                        row.getLong(2),
                        row.getLong(3),
                        Columns.optionalInstant(row, 4),
                        Duration.ofMillis(row.getLong(5)),
                        Duration.ofMillis(row.getLong(6))));
    }

    public long head(Connection connection) throws SQLException {
        return db.sql("SELECT " + HEAD + " FROM waybill_installation WHERE id = 1")
                .number(connection);
    }

    /** When the events at these positions were sequenced. Those that are gone are left out. */
    public Map<Long, Instant> sequencedAt(Connection connection, Collection<Long> positions) throws SQLException {
        return db.sql(
                        "SELECT position, {time sequenced_at} FROM waybill_log {index PRIMARY} WHERE position IN ?",
                        Sql.list(positions))
                .map(connection, row -> row.getLong(1), row -> Columns.instant(row, 2));
    }

    /** The position of the nth event that the search would look at, from 1, whether or not its tenant, type and time match. */
    public Optional<Long> nth(Connection connection, EventSearch search, TenantFilter whose, long low, long high, int n)
            throws SQLException {
        Walk walk = walk(connection, whose, search.id(), search.key(), low, high, search.isOldestFirst());
        return db.sql("SELECT l.position FROM ? ORDER BY ? LIMIT 1 OFFSET ?", walk.rows(), walk.order(), n - 1)
                .first(connection, row -> row.getLong(1));
    }

    /** A page of the events from one position to another that match the search. */
    public List<EventSummary> find(Connection connection, EventSearch search, TenantFilter whose, long low, long high)
            throws SQLException {
        Walk walk = walk(connection, whose, search.id(), search.key(), low, high, search.isOldestFirst());
        String type = search.type();
        String key = search.key();
        String time = search.isByArrival() ? "l.sequenced_at" : "l.occurred_at";
        return db.sql(
                        "SELECT " + Columns.SUMMARY + " FROM ? AND ? AND ? AND ? AND ? AND ? AND ? ORDER BY ? LIMIT ?",
                        walk.rows(),
                        NOT_REMOVED,
                        whose.admitting(db),
                        search.id() == null || key == null ? Sql.TRUE : whose.hasKey("l.key", key),
                        type == null ? Sql.TRUE : Sql.matches("l.type", List.of(type)),
                        Sql.ifGiven(time + " >= ?", search.since()),
                        Sql.ifGiven(time + " < ?", search.before()),
                        walk.order(),
                        search.limit())
                .all(connection, row -> Columns.summary(row, 1));
    }

    /** The oldest so many of the events at these positions. */
    public List<EventSummary> summaries(Connection connection, List<Long> positions, int limit) throws SQLException {
        return db.sql(
                        "SELECT " + Columns.SUMMARY
                                + " FROM waybill_log l WHERE position IN ? ORDER BY position LIMIT ?",
                        Sql.list(positions),
                        limit)
                .all(connection, row -> Columns.summary(row, 1));
    }

    /** The position of the hindmost cursor, if there is a subscription. */
    public Optional<Long> hindmost(Connection connection) throws SQLException {
        return db.sql("SELECT position FROM waybill_cursor ORDER BY position LIMIT 1")
                .first(connection, row -> row.getLong(1));
    }

    /** How many events up to a position are pending in some subscription. It counts no further than the bound. */
    public long pendingThrough(Connection connection, long position, int bound) throws SQLException {
        return count(connection, "DISTINCT position FROM waybill_pending", position, bound);
    }

    /** How many events the log has up to a position. It counts no further than the bound. */
    public long eventsThrough(Connection connection, long position, int bound) throws SQLException {
        return count(connection, "position FROM waybill_log", position, bound);
    }

    /** The first positions after one and up to another whose events, named {@code l}, meet the condition. */
    public List<Long> positions(Connection connection, long after, long through, Sql condition, int limit)
            throws SQLException {
        return db.sql("""
                SELECT l.position FROM waybill_log l {index PRIMARY}
                WHERE l.position > ? AND l.position <= ? AND ? ORDER BY l.position LIMIT ?""", after, through, condition, limit).numbers(connection);
    }

    /** The orders by id and key are ones that the primary key cannot give, or a planner might walk the log along it. */
    Walk walk(
            Connection connection,
            TenantFilter whose,
            @Nullable String id,
            @Nullable String key,
            long low,
            long high,
            boolean oldestFirst)
            throws SQLException {
        String direction = oldestFirst ? "" : " DESC";
        if (id != null) {
            return new Walk(
                    db.sql(
                            "waybill_log l {index by_id} WHERE l.event_id = ? AND l.position + 0 BETWEEN ? AND ?",
                            id,
                            low,
                            high),
                    Sql.of("l.position + 0" + direction));
        }
        if (key != null) {
            List<String> forms = whose.formsIn(db, connection, "waybill_log", "l.key", key);
            if (forms.size() > 1) {
                return new Walk(
                        db.sql(
                                "waybill_log l {index by_key} WHERE l.key IN ? AND l.position + 0 BETWEEN ? AND ?",
                                Sql.list(forms),
                                low,
                                high),
                        Sql.of("l.position + 0" + direction));
            }
            return new Walk(
                    db.sql(
                            "waybill_log l {index by_key} WHERE l.key {exactly ?} AND l.position BETWEEN ? AND ?",
                            forms.isEmpty() ? "" : forms.get(0),
                            low,
                            high),
                    Sql.of("l.key" + direction + ", l.position" + direction));
        }
        return new Walk(
                db.sql("waybill_log l {index PRIMARY} WHERE l.position BETWEEN ? AND ?", low, high),
                Sql.of("l.position" + direction));
    }

    private long count(Connection connection, String rows, long position, int bound) throws SQLException {
        return db.sql(
                        "SELECT COUNT(*) FROM (SELECT " + rows
                                + " {index PRIMARY} WHERE position <= ? ORDER BY position LIMIT ?) p",
                        position,
                        bound)
                .number(connection);
    }
}
