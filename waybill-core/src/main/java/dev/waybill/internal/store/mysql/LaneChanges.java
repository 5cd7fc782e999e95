package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.HistoryStore;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.Wants;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Splitting and merging lanes, within a READ COMMITTED transaction. Whoever does so locks the subscription first. */
record LaneChanges(MySqlDialect db, PendingRows pending) {

    private record Lane(BucketRange buckets, long position) {}

    boolean tryLockSubscription(Connection connection, int subscription) throws SQLException {
        return db.sql("SELECT 1 FROM waybill_subscription WHERE id = ? FOR UPDATE SKIP LOCKED", subscription)
                .findsAny(connection);
    }

    long countSplitOff(Connection connection, int subscription) throws SQLException {
        return db.sql("SELECT COUNT(*) FROM waybill_cursor WHERE subscription_id = ? AND split_off", subscription)
                .number(connection);
    }

    /** Makes a new lane begin at a bucket that is not the first of its own lane, which the caller holds. */
    void cut(Connection connection, int subscription, int bucket, boolean splitOff) throws SQLException {
        int first = laneOf(connection, subscription, bucket);
        db.sql("""
                INSERT INTO waybill_cursor
                    (subscription_id, first_bucket, last_bucket, position, stamp, moved_at, split_off, slow_until)
                SELECT subscription_id, ?, last_bucket, position, ?, moved_at, ?, slow_until FROM waybill_cursor
                WHERE ?""", bucket, Stamp.draw(), splitOff, row(subscription, first)).execute(connection);
        db.sql("UPDATE waybill_cursor SET last_bucket = ? WHERE ?", bucket - 1, row(subscription, first))
                .execute(connection);
    }

    /** The first bucket of the lane that has this one. */
    int laneOf(Connection connection, int subscription, int bucket) throws SQLException {
        return (int) db.sql("""
                SELECT COALESCE(MAX(first_bucket), 0) FROM waybill_cursor
                WHERE subscription_id = ? AND first_bucket <= ?""", subscription, bucket).number(connection);
    }

    boolean merge(Connection connection, LaneRef lane, Page.Limits limits) throws SQLException {
        int subscription = lane.subscription();
        if (!tryLockSubscription(connection, subscription)) {
            return false;
        }
        Sql rightRow = row(subscription, lane.firstBucket());
        Sql leftRow = row(subscription, laneOf(connection, subscription, lane.firstBucket() - 1));
        Lane right = tryLock(connection, Sql.of("? AND split_off", rightRow)).orElse(null);
        Lane left = right == null ? null : tryLock(connection, leftRow).orElse(null);
        if (right == null || left == null || Math.abs(left.position() - right.position()) > limits.scan()) {
            return false;
        }
        long through = Math.max(left.position(), right.position());
        List<Long> owed =
                owed(connection, subscription, left.position() < through ? left : right, through, limits.events() + 1);
        if (owed.size() > limits.events()) {
            return false;
        }
        pending.park(connection, subscription, owed, lane.ordered());
        db.sql("DELETE FROM waybill_cursor WHERE ?", rightRow).execute(connection);
        db.sql(
                        "UPDATE waybill_cursor SET last_bucket = ?, position = ?, stamp = ? WHERE ?",
                        right.buckets().last(),
                        through,
                        Stamp.draw(),
                        leftRow)
                .execute(connection);
        return true;
    }

    static Sql row(int subscription, int firstBucket) {
        return Sql.of("subscription_id = ? AND first_bucket = ?", subscription, firstBucket);
    }

    /** A lane that a listener has left unsettled waits for a person. */
    private Optional<Lane> tryLock(Connection connection, Sql row) throws SQLException {
        return db.sql("""
                        SELECT first_bucket, last_bucket, position FROM waybill_cursor
                        WHERE ? AND unsettled IS NULL FOR UPDATE SKIP LOCKED""", row)
                .first(
                        connection,
                        found -> new Lane(new BucketRange(found.getInt(1), found.getInt(2)), found.getLong(3)));
    }

    private List<Long> owed(Connection connection, int subscription, Lane lane, long through, int limit)
            throws SQLException {
        Sql owed = Sql.of(
                "l.bucket BETWEEN ? AND ? AND ?",
                lane.buckets().first(),
                lane.buckets().last(),
                Wants.of(db, connection, subscription).owed());
        return new HistoryStore(db).positions(connection, lane.position(), through, owed, limit);
    }
}
