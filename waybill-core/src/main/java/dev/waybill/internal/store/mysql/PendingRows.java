package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.OutageMark;
import dev.waybill.internal.store.PendingStore;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.Wants;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Sql;
import dev.waybill.internal.store.mysql.MySqlDriver.Ascii;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adding and removing pending rows, by a caller that holds their lanes. It may be in a listener's transaction, where a
 * statement that reads and writes would lock gaps. So it reads plainly, and then writes by primary key.
 */
record PendingRows(MySqlDialect db, Claims claims) implements PendingStore {
    private static final int PROBES_PER_STATEMENT = 200;

    /** A place in a key's queue. */
    record Place(String key, long position) {}

    private record Parked(
            long position,
            int bucket,
            String type,
            @Nullable String key,
            boolean hasQueue,
            String tenant) {}

    @Override
    public void park(Connection connection, int subscription, List<Long> positions, boolean ordered)
            throws SQLException {
        for (List<Long> portion : Portions.of(positions.stream().sorted().toList())) {
            List<Parked> events = db.sql("""
                            SELECT l.position, l.bucket, CAST(l.type AS BINARY), l.`key`,
                                   (SELECT 1 FROM waybill_pending FORCE INDEX (by_key)
                                    WHERE subscription_id = ? AND order_key = l.`key` LIMIT 1) IS NOT NULL,
                                   {tenant l.source}
                            FROM ? i STRAIGHT_JOIN waybill_log l FORCE INDEX (PRIMARY) ON l.position = i.n""", subscription, Lists.ofNumbers(portion))
                    .all(
                            connection,
                            row -> new Parked(
                                    row.getLong(1),
                                    row.getInt(2),
                                    Columns.text(row, 3),
                                    ordered ? Columns.optionalText(row, 4) : null,
                                    ordered && row.getBoolean(5),
                                    Columns.text(row, 6)));
            events.sort(Comparator.comparingLong(Parked::position));
            markOvertaken(connection, subscription, events);
            insert(connection, subscription, events);
        }
    }

    @Override
    public void release(Connection connection, int subscription, List<Long> positions) throws SQLException {
        List<Place> heads = new ArrayList<>();
        for (List<Long> portion : Portions.of(positions)) {
            // Starting after the finished row skips the index entries of those deleted before it.
            heads.addAll(db.sql("""
                            SELECT order_key, IF(overtook, 0, position) FROM ?
                            WHERE state <> 'waiting' AND (
                                SELECT 1 FROM waybill_pending other FORCE INDEX (by_key)
                                WHERE other.subscription_id = ? AND other.order_key = waybill_pending.order_key
                                  AND other.position <> i.n LIMIT 1) IS NOT NULL""", at(subscription, portion), subscription)
                    .all(connection, row -> new Place(Columns.text(row, 1), row.getLong(2))));
        }
        for (List<Long> portion : Portions.of(positions)) {
            db.sql("DELETE waybill_pending FROM ?", at(subscription, portion)).execute(connection);
        }
        List<Long> next = after(connection, subscription, heads, 1).stream()
                .map(Place::position)
                .toList();
        for (List<Long> portion : Portions.of(next)) {
            query("UPDATE ? SET state = 'due', due_at = UTC_TIMESTAMP(6)", at(subscription, portion))
                    .execute(connection);
        }
    }

    @Override
    public void skip(Connection connection, int subscription, List<Long> positions, long action) throws SQLException {
        drop(connection, subscription, positions, "skipped", action);
    }

    @Override
    public void unclaimFrom(Connection connection, int subscription, long from, TenantFilter whose)
            throws SQLException {
        db.sql("""
                DELETE waybill_claim FROM waybill_log l FORCE INDEX (PRIMARY) STRAIGHT_JOIN waybill_claim FORCE INDEX (PRIMARY)
                  ON consumer = ? AND waybill_claim.source = l.source AND waybill_claim.event_id = l.event_id
                WHERE l.position >= ? AND ?""", Wants.consumer(subscription), from, whose.admitting(db)).execute(connection);
    }

    /** Puts events on record as never to be applied, and lets their keys go on. Only for READ COMMITTED. */
    void drop(Connection connection, int subscription, List<Long> positions, String outcome, @Nullable Long action)
            throws SQLException {
        for (List<Long> portion : Portions.of(positions)) {
            db.sql("""
                    INSERT INTO waybill_dropped
                        (position, subscription_id, dropped_at, outcome, action_id, source, event_id, error)
                    SELECT i.n, ?, UTC_TIMESTAMP(6), ?, ?, l.source, l.event_id, error
                    FROM ? STRAIGHT_JOIN waybill_log l FORCE INDEX (PRIMARY) ON l.position = i.n
                    ON DUPLICATE KEY UPDATE outcome = outcome""", subscription, new Ascii(outcome), action, at(subscription, portion))
                    .execute(connection);
        }
        claims.ensure(connection, subscription, positions);
        release(connection, subscription, positions);
    }

    /** Assignments that make a row due after the delay, or FAILED without one. */
    static Sql dueIn(@Nullable Duration delay) {
        return delay == null
                ? Sql.of("state = 'failed', due_at = NULL, failed_at = UTC_TIMESTAMP(6)")
                : Sql.of("state = 'due', due_at = UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND, failed_at = NULL", delay);
    }

    /** Assignments that give a row its mark. */
    static Sql marked(OutageMark mark) {
        String since = switch (mark) {
            case NONE -> "NULL";
            case REPORTED_ANEW -> "UTC_TIMESTAMP(6)";
            case INFERRED, REPORTED -> "COALESCE(outage_since, UTC_TIMESTAMP(6))";
        };
        return Sql.of("outage_since = ?, outage_inferred = ?", Sql.of(since), mark == OutageMark.INFERRED);
    }

    /** The table {@code waybill_pending}, narrowed to these positions, which are also {@code i.n}. */
    Sql at(int subscription, List<Long> positions) {
        return db.sql("""
                ? i STRAIGHT_JOIN waybill_pending FORCE INDEX (PRIMARY)
                  ON waybill_pending.position = i.n AND waybill_pending.subscription_id = ?""", Lists.ofNumbers(positions), subscription);
    }

    /** So many rows after each place. Each gets a query of its own: a correlated one could not start in mid-queue. */
    List<Place> after(Connection connection, int subscription, List<Place> places, int each) throws SQLException {
        List<Place> found = new ArrayList<>();
        for (List<Place> portion : Portions.of(places, PROBES_PER_STATEMENT)) {
            found.addAll(query(
                            "?",
                            Sql.join(
                                    " UNION ALL ",
                                    portion,
                                    place -> db.sql("""
                            (SELECT order_key, position FROM waybill_pending FORCE INDEX (by_key)
                             WHERE subscription_id = ? AND order_key = ? AND position > ? ORDER BY position LIMIT ?)""", subscription, place.key(), place.position(), each)))
                    .all(connection, row -> new Place(Columns.text(row, 1), row.getLong(2))));
        }
        return found;
    }

    /** A replay, or an added type, can bring events that are older than their key's queue. */
    private void markOvertaken(Connection connection, int subscription, List<Parked> events) throws SQLException {
        Map<String, Place> oldest = new HashMap<>();
        for (Parked event : events) {
            if (event.hasQueue() && event.key() != null) {
                oldest.putIfAbsent(event.key(), new Place(event.key(), event.position()));
            }
        }
        for (Place later : after(connection, subscription, List.copyOf(oldest.values()), 1)) {
            List<Long> head = db.sql("""
                    SELECT position FROM waybill_pending FORCE INDEX (by_key)
                    WHERE subscription_id = ? AND order_key = ? AND state <> 'waiting' LIMIT 1""", subscription, later.key()).numbers(connection);
            query("UPDATE ? SET overtook = TRUE", at(subscription, head)).execute(connection);
        }
    }

    private void insert(Connection connection, int subscription, List<Parked> events) throws SQLException {
        Set<String> queued = new HashSet<>();
        Sql rows = Sql.join(", ", events, event -> {
            boolean held = event.key() != null && (!queued.add(event.key()) || event.hasQueue());
            return Sql.of(
                    held ? "(?, ?, ?, ?, ?, ?, 'waiting', NULL)" : "(?, ?, ?, ?, ?, ?, 'due', UTC_TIMESTAMP(6))",
                    event.position(),
                    subscription,
                    event.bucket(),
                    event.tenant(),
                    event.type(),
                    event.key());
        });
        db.sql("""
                INSERT INTO waybill_pending (position, subscription_id, bucket, tenant, type, order_key, state, due_at)
                VALUES ?""", rows).execute(connection);
    }
}
