package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Where a subscription's lanes stand, as they were read. */
public record Cursors(List<Lane> lanes) {

    /** One lane. */
    public record Lane(BucketRange buckets, long position, boolean splitOff, Instant movedAt) {

        /** Whether an event named {@code l} is the lane's. */
        public Sql owns() {
            return Sql.of("l.bucket BETWEEN ? AND ?", buckets.first(), buckets.last());
        }
    }

    static Cursors of(Dialect db, Connection connection, int subscription) throws SQLException {
        Query query = db.sql("""
                SELECT first_bucket, last_bucket, position, split_off, {time moved_at} FROM waybill_cursor
                WHERE subscription_id = ? ORDER BY first_bucket""", subscription);
        return new Cursors(query.all(
                connection,
                row -> new Lane(
                        new BucketRange(row.getInt(1), row.getInt(2)),
                        row.getLong(3),
                        row.getBoolean(4),
                        Columns.instant(row, 5))));
    }

    long hindmost() {
        return lanes.stream().mapToLong(Lane::position).min().orElse(0);
    }

    long foremost() {
        return lanes.stream().mapToLong(Lane::position).max().orElse(0);
    }

    /** The first buckets of the lanes that no node has split off, in order. */
    List<Integer> lasting() {
        return lanes.stream()
                .filter(lane -> !lane.splitOff())
                .map(lane -> lane.buckets().first())
                .toList();
    }

    Lane owner(int bucket) {
        return lanes.stream()
                .filter(lane -> lane.buckets().contains(bucket))
                .findFirst()
                .orElseThrow();
    }

    /** Whether an event named {@code l} is ahead of the cursor of its lane. */
    Sql ahead() {
        return any(lane -> Sql.of("l.position > ?", lane.position()));
    }

    /** Whether an event named {@code l} meets the condition for its lane. */
    Sql any(Function<Lane, Sql> condition) {
        return lanes.isEmpty()
                ? Sql.FALSE
                : Sql.of("(?)", Sql.join(" OR ", lanes, lane -> Sql.of("? AND ?", lane.owns(), condition.apply(lane))));
    }
}
