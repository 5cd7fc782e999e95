package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What endpoints are owed. Only the holder of an endpoint's queue row may change its pending deliveries. */
public record DeliveryStore(Dialect db) {

    /** An event that an endpoint wants. */
    public record Owed(long position, long endpoint, long orderKey, int bytes) {}

    /**
     * A pending delivery that does not wait behind its key.
     *
     * @param tries how many of its attempts were made since it was last queued
     * @param behind whether an earlier one of its key is pending, so that it should
     */
    public record Head(
            long id,
            long endpoint,
            long position,
            long orderKey,
            int bytes,
            int attempts,
            int tries,
            Instant queuedAt,
            Instant dueAt,
            boolean behind) {}

    /**
     * A pending delivery, as it is when a call for it has ended.
     *
     * @param next the oldest other one of its key that is pending
     */
    public record Called(
            int attempts, Instant queuedAt, @Nullable Long next) {}

    /** Which heads to read of an endpoint: so many that are due first, and so many that fell due last. */
    public record Wanted(long endpoint, int oldest, int newest) {}

    private static final String SAME_KEY = """
            FROM waybill_delivery o {index by_key}
            WHERE o.endpoint_id = d.endpoint_id AND o.state = 'pending' AND o.order_key = d.order_key""";

    public void add(Connection connection, List<Owed> deliveries) throws SQLException {
        for (List<Owed> some : Portions.of(deliveries)) {
            Sql rows = Sql.join(
                    ", ",
                    some,
                    each -> db.sql(
                            "(?, ?, ?, ?, {now}, {now}, {now})",
                            each.position,
                            each.endpoint,
                            each.orderKey,
                            each.bytes));
            db.sql("""
                    INSERT INTO waybill_delivery (position, endpoint_id, order_key, bytes, created_at, queued_at, due_at)
                    VALUES ?""", rows).execute(connection);
        }
    }

    /** The deliveries that these events already have, as after a replay: their ids by position and endpoint. */
    public Map<List<Long>, Long> existing(Connection connection, List<Long> positions) throws SQLException {
        return db.sql(
                        "SELECT position, endpoint_id, id FROM waybill_delivery {index by_event} WHERE position IN ?",
                        Sql.list(positions))
                .map(connection, row -> List.of(row.getLong(1), row.getLong(2)), row -> row.getLong(3));
    }

    /** Makes those pending that have ended. */
    public void queueAgain(Connection connection, List<Long> ids) throws SQLException {
        Sql pending = db.sql("state = 'pending', queued_at = {now}, due_at = {now}, earlier_attempts = attempts");
        rows().where(Sql.of("state <> 'pending'")).update(connection, ids, pending);
    }

    /** The heads of each endpoint, in no order. */
    public Map<Long, List<Head>> heads(Connection connection, List<Wanted> endpoints) throws SQLException {
        List<Sql> parts = new ArrayList<>();
        for (Wanted each : endpoints) {
            parts.add(heads(each.endpoint, "due_at IS NOT NULL ORDER BY due_at, id", each.oldest));
            if (each.newest > 0) {
                parts.add(heads(each.endpoint, "due_at <= {now} ORDER BY due_at DESC, id DESC", each.newest));
            }
        }
        if (parts.isEmpty()) {
            return Map.of();
        }
        Query query = db.sql(
                "SELECT d.id, d.endpoint_id, d.position, d.order_key, d.bytes, d.attempts, d.attempts - d.earlier_attempts,"
                        + " {time d.queued_at}, {time d.due_at}, (SELECT o.position " + SAME_KEY
                        + " ORDER BY o.position LIMIT 1) < d.position"
                        + " FROM (?) h {join} waybill_delivery d ON d.id = h.id",
                Sql.join(" UNION ALL ", parts, part -> part));
        return query.groups(
                connection,
                row -> row.getLong(2),
                row -> new Head(
                        row.getLong(1),
                        row.getLong(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getInt(5),
                        row.getInt(6),
                        row.getInt(7),
                        Columns.instant(row, 8),
                        Columns.instant(row, 9),
                        row.getBoolean(10)));
    }

    /** Those that are still pending, by their ids. */
    public Map<Long, Called> called(Connection connection, List<Long> ids) throws SQLException {
        if (ids.isEmpty()) {
            return Map.of();
        }
        Query query = db.sql(
                "SELECT d.id, d.attempts, {time d.queued_at}, (SELECT o.id " + SAME_KEY
                        + " AND o.id <> d.id ORDER BY o.position LIMIT 1)"
                        // In a form that no index has, or the planner could read all that is pending.
                        + " FROM waybill_delivery d {index PRIMARY} WHERE d.id IN ? AND d.state NOT IN ('delivered', 'failed')",
                Sql.list(ids));
        return query.map(
                connection,
                row -> row.getLong(1),
                row -> new Called(row.getInt(2), Columns.instant(row, 3), Columns.optionalLong(row, 4)));
    }

    /** Counts an attempt of each, after which it has ended. */
    public void end(Connection connection, List<Long> ids, boolean delivered) throws SQLException {
        String state = delivered ? "'delivered'" : "'failed'";
        rows().update(connection, ids, Sql.of("attempts = attempts + 1, due_at = NULL, state = " + state));
    }

    /** Counts an attempt of each, and sets the time of its next. */
    public void retry(Connection connection, Map<Long, Instant> times) throws SQLException {
        for (List<Long> some : Portions.of(List.copyOf(times.keySet()))) {
            Sql cases = Sql.join(" ", some, id -> Sql.of("WHEN ? THEN ?", id, times.get(id)));
            rows().update(connection, some, Sql.of("attempts = attempts + 1, due_at = CASE id ? END", cases));
        }
    }

    public void makeWait(Connection connection, List<Long> ids) throws SQLException {
        rows().update(connection, ids, Sql.of("due_at = NULL"));
    }

    /** Those that wait get their old places in their endpoints' lines. */
    public void release(Connection connection, List<Long> ids) throws SQLException {
        rows().update(connection, ids, Sql.of("due_at = COALESCE(due_at, queued_at)"));
    }

    /** Makes retries due now. */
    public void hurry(Connection connection, List<Long> ids) throws SQLException {
        rows().where(db.sql("due_at > {now}")).update(connection, ids, db.sql("due_at = {now}"));
    }

    /** Some of the endpoint's retries that are not due yet. */
    public List<Long> retries(Connection connection, long endpoint) throws SQLException {
        return db.sql("SELECT id FROM ? h", heads(endpoint, "due_at > {now} ORDER BY due_at, id", Portions.SIZE))
                .numbers(connection);
    }

    /** Fails some that the endpoint is owed, and returns whether there may be more. A key's first goes last. */
    public boolean giveUp(Connection connection, long endpoint) throws SQLException {
        List<Long> ids = db.sql("""
                SELECT id FROM waybill_delivery {index by_key} WHERE endpoint_id = ? AND state = 'pending'
                ORDER BY order_key DESC, position DESC LIMIT ?""", endpoint, Portions.SIZE).numbers(connection);
        rows().update(connection, ids, Sql.of("due_at = NULL, state = 'failed'"));
        return ids.size() == Portions.SIZE;
    }

    /** By their positions. One that has been pruned, or removed with its tenant, is left out. */
    public Map<Long, StoredEvent> events(Connection connection, Set<Long> positions) throws SQLException {
        if (positions.isEmpty()) {
            return Map.of();
        }
        return db.sql(
                        "SELECT position, " + Columns.EVENT
                                + " FROM waybill_log l {index PRIMARY} WHERE position IN ? AND bucket >= 0",
                        Sql.list(positions))
                .map(connection, row -> row.getLong(1), row -> Columns.event(row, row.getLong(1), 2));
    }

    private Sql heads(long endpoint, String which, int limit) {
        return db.sql(
                "(SELECT id FROM waybill_delivery {index by_due} WHERE endpoint_id = ? AND " + which + " LIMIT ?)",
                endpoint,
                limit);
    }

    private NumberedRows rows() {
        return NumberedRows.byId(db, "waybill_delivery");
    }
}
