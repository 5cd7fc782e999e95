package dev.waybill.internal.store;

import dev.waybill.EndpointDelivery;
import dev.waybill.EventSummary;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The record of what endpoints were sent, and what they answered. */
public record DeliveryLog(Dialect db) {

    public static final int MAX_ANSWER_BYTES = 512;

    /** Whether an endpoint is still owed the event of a table named {@code l}. */
    public static final String IS_OWED = """
            (SELECT 1 FROM waybill_delivery d {index by_event} {join} waybill_endpoint e ON e.id = d.endpoint_id
             WHERE d.position = l.position AND d.state NOT IN ('delivered', 'failed') LIMIT 1) IS NOT NULL""";

    private static final String ATTEMPT = "a.attempt, {time a.began_at}, a.millis, a.status, a.answer";

    /** One call. */
    public record Entry(int number, Instant time, Duration duration, int status, String answer)
            implements EndpointDelivery.Attempt {}

    private record Delivery(
            long id, EventSummary event, EndpointDelivery.State state, EndpointDelivery.@Nullable Attempt lastAttempt)
            implements EndpointDelivery {}

    /** Takes each delivery's latest attempt. */
    public void add(Connection connection, Map<Long, Entry> attempts) throws SQLException {
        for (List<Map.Entry<Long, Entry>> some : Portions.of(List.copyOf(attempts.entrySet()))) {
            Sql rows = Sql.join(", ", some, each -> {
                Entry entry = each.getValue();
                return Sql.row(
                        each.getKey(), entry.number, entry.time, entry.duration.toMillis(), entry.status, entry.answer);
            });
            db.sql(
                            "INSERT INTO waybill_delivery_attempt (delivery_id, attempt, began_at, millis, status, answer) VALUES ?",
                            rows)
                    .execute(connection);
        }
    }

    public List<EndpointDelivery> list(Connection connection, long endpoint, long before, int limit)
            throws SQLException {
        Sql page = Sql.of(
                "d.endpoint_id = ? AND d.position < ? ORDER BY d.position DESC LIMIT ?", endpoint, before, limit);
        return read(connection, "by_endpoint", page);
    }

    public Optional<EndpointDelivery> find(Connection connection, long endpoint, long delivery) throws SQLException {
        return read(connection, "PRIMARY", Sql.of("d.id = ? AND d.endpoint_id + 0 = ?", delivery, endpoint)).stream()
                .findFirst();
    }

    private List<EndpointDelivery> read(Connection connection, String index, Sql which) throws SQLException {
        Query query = db.sql("""
                SELECT d.id, d.state, ?, ?
                FROM waybill_delivery d ? {join} waybill_log l ON l.position = d.position
                LEFT JOIN waybill_delivery_attempt a ON a.delivery_id = d.id AND a.attempt = d.attempts
                WHERE ?""", db.sql(ATTEMPT), db.sql(Columns.SUMMARY), db.sql("{index " + index + "}"), which);
        return query.all(
                connection,
                row -> new Delivery(
                        row.getLong(1),
                        Columns.summary(row, 8),
                        EndpointDelivery.State.valueOf(row.getString(2).toUpperCase(Locale.ROOT)),
                        row.getInt(3) == 0 ? null : entry(row, 3)));
    }

    public List<EndpointDelivery.Attempt> attempts(Connection connection, long delivery, int limit)
            throws SQLException {
        return db.sql(
                        "SELECT " + ATTEMPT
                                + " FROM waybill_delivery_attempt a WHERE delivery_id = ? ORDER BY attempt DESC LIMIT ?",
                        delivery,
                        limit)
                .all(connection, row -> entry(row, 1));
    }

    /** One portion of the deliveries since a time that have failed, or ended in any way: their ids by position. */
    public NavigableMap<Long, Long> ended(
            Connection connection, long endpoint, long after, Instant since, boolean deliveredToo) throws SQLException {
        Query query = db.sql(
                """
                SELECT position, id FROM waybill_delivery {index by_endpoint}
                WHERE endpoint_id = ? AND position > ? AND created_at >= ? AND ? ORDER BY position LIMIT ?""",
                endpoint,
                after,
                since,
                Sql.of(deliveredToo ? "state <> 'pending'" : "state = 'failed'"),
                Portions.SIZE);
        return new TreeMap<>(query.map(connection, row -> row.getLong(1), row -> row.getLong(2)));
    }

    public boolean isOwed(Connection connection, long position) throws SQLException {
        return db.sql("SELECT " + IS_OWED + " FROM waybill_log l WHERE position = ?", position)
                .isTrue(connection);
    }

    /** An answer may repeat what was sent. */
    void replaceAnswers(Connection connection, long position, String text) throws SQLException {
        attempts().update(connection, ofEvents(connection, List.of(position)), Sql.of("answer = ?", text));
    }

    void removeOfEvents(Connection connection, List<Long> positions) throws SQLException {
        remove(connection, ofEvents(connection, positions));
    }

    /**
     * Commits. Removes deliveries whose events are gone, from a position on. One that was queued again just as its event went is
     * left to its endpoint's turn, which releases its key.
     */
    public PruneStore.Batch<Long> prune(Connection connection, @Nullable Long from, int limit) throws SQLException {
        Sql unneeded =
                db.sql("(state <> 'pending' OR (SELECT 1 FROM waybill_endpoint e WHERE e.id = endpoint_id) IS NULL)");
        Query gone = db.sql("""
                SELECT id, position FROM waybill_delivery d {index by_event}
                WHERE position >= ? AND position <= (SELECT pruned_through FROM waybill_installation WHERE id = 1)
                  AND (SELECT 1 FROM waybill_log WHERE position = d.position) IS NULL AND ?
                ORDER BY position LIMIT ?""", from == null ? 0 : from, unneeded, limit);
        return db.transaction(connection, () -> {
            Map<Long, Long> positions = gone.map(connection, row -> row.getLong(1), row -> row.getLong(2));
            int removed = remove(
                    connection, deliveries().where(unneeded).tryLock(connection, List.copyOf(positions.keySet())));
            return new PruneStore.Batch<>(
                    removed,
                    positions.values().stream().max(Long::compare).orElse(null),
                    positions.size() == limit && removed > 0);
        });
    }

    private int remove(Connection connection, List<Long> ids) throws SQLException {
        int removed = deliveries().delete(connection, ids);
        attempts().delete(connection, ids);
        return removed;
    }

    private List<Long> ofEvents(Connection connection, List<Long> positions) throws SQLException {
        return db.sql("SELECT id FROM waybill_delivery {index by_event} WHERE position IN ?", Sql.list(positions))
                .numbers(connection);
    }

    private NumberedRows deliveries() {
        return NumberedRows.byId(db, "waybill_delivery");
    }

    private NumberedRows attempts() {
        return new NumberedRows(db, "waybill_delivery_attempt", "delivery_id", Sql.TRUE);
    }

    private static Entry entry(ResultSet row, int column) throws SQLException {
        return new Entry(
                row.getInt(column),
                Columns.instant(row, column + 1),
                Duration.ofMillis(row.getInt(column + 2)),
                row.getInt(column + 3),
                Columns.text(row, column + 4));
    }
}
