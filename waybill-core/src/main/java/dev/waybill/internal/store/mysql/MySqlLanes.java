package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Sessions.SqlWork;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

record MySqlLanes(Namespace namespace, Transactions transactions, Pages pages, PendingRows pending, Claims claims)
        implements LaneStore {
    /** The shortest that MySQL allows. A group that waits this long for a row gives way, and comes back smaller. */
    private static final int GROUP_LOCK_WAIT_SECONDS = 1;

    @Override
    public Page read(Connection connection, LaneRef lane, Page.Limits limits) throws SQLException {
        return pages.read(connection, lane, limits);
    }

    @Override
    public boolean advance(Connection connection, LaneRef lane, long stamp, Progress progress) throws SQLException {
        return advance(connection, lane, stamp, progress, () -> true);
    }

    @Override
    public @Nullable Taken take(Connection connection, Bid bid) throws SQLException {
        BitSet claimedBefore = take(connection, bid.lane(), bid.stamp(), bid.events(), bid.timeout());
        return claimedBefore == null ? null : new Taken(claimedBefore, false);
    }

    private @Nullable BitSet take(
            Connection connection, LaneRef lane, long stamp, List<StoredEvent> events, Duration timeout)
            throws SQLException {
        record Answer(boolean lane, boolean claimedBefore) {}
        if (events.isEmpty()) {
            return takeForRelay(connection, lane, stamp, timeout);
        }
        StoredEvent first = events.get(0);
        boolean alone = events.size() == 1;
        Sql take = namespace.sql(
                "CALL waybill_take(?, ?, ?, ?, ?, ?, ?, ?)",
                lane.subscription(),
                lane.firstBucket(),
                stamp,
                seconds(timeout),
                alone ? seconds(timeout) : GROUP_LOCK_WAIT_SECONDS,
                first.position(),
                alone ? first.source() : null,
                alone ? first.id() : null);
        Answer taken = take.one(connection, row -> new Answer(row.getBoolean(1), row.getBoolean(2)));
        if (!taken.lane()) {
            return null;
        }
        if (alone) {
            return BitSet.valueOf(new long[] {taken.claimedBefore() ? 1 : 0});
        }
        return claims.take(
                connection,
                Claims.consumer(lane.subscription()),
                events.stream()
                        .map(event -> new Claims.Id(event.source(), event.id()))
                        .toList());
    }

    @Override
    public void commit(Connection connection, Bid bid, Progress progress) throws SQLException {
        LaneRef lane = bid.lane();
        recordEvents(connection, lane, progress);
        for (Setback setback : progress.setbacks()) {
            namespace
                    .sql(
                            """
                    UPDATE waybill_pending SET ?, token = NULL, attempts = ?, error = ?,
                        outage_since = IF(?, COALESCE(outage_since, UTC_TIMESTAMP(6)), NULL)
                    WHERE position = ? AND subscription_id = ?""",
                            PendingRows.dueIn(setback.delay()),
                            setback.attempts(),
                            setback.error(),
                            setback.outage(),
                            setback.event(),
                            lane.subscription())
                    .execute(connection);
        }
        moveCursor(connection, lane, bid.stamp(), progress, true, true);
    }

    @Override
    public void settle(Connection connection, Bid bid, Progress progress) throws SQLException {
        recordEvents(connection, bid.lane(), progress);
        moveCursor(connection, bid.lane(), bid.stamp(), progress, true, false);
    }

    @Override
    public void restore(Connection connection) throws SQLException {
        namespace.sql("CALL waybill_end(NULL)").execute(connection);
    }

    /** A session's id means another session on another server, or after a restart. */
    @Override
    public SqlWork stopperOf(Connection connection) throws SQLException {
        long began = System.nanoTime();
        Sql end = Sql.of("SELECT CONNECTION_ID(), CONCAT(@@hostname, ':', @@port)")
                .one(
                        connection,
                        row -> namespace.sql("CALL waybill_end_session(?, ?)", row.getLong(1), row.getString(2)));
        return other -> {
            long uptime = Sql.of("SHOW GLOBAL STATUS LIKE 'Uptime'").one(other, row -> row.getLong(2));
            if (uptime >= Duration.ofNanos(System.nanoTime() - began).toSeconds()) {
                end.execute(other);
            }
        };
    }

    @Override
    public void rollBack(Connection connection) throws SQLException {
        transactions.rollBack(connection);
    }

    @Override
    public boolean beginAttempt(
            Connection connection, LaneRef lane, long stamp, Progress progress, Attempt attempt, Duration lease)
            throws SQLException {
        // Ending an attempt leaves the stamp alone, so the row itself must say that it is still due.
        Sql count = namespace.sql("""
                UPDATE waybill_pending
                SET state = 'running', attempts = attempts + 1, displaced_token = token, token = ?,
                    due_at = UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND
                WHERE ? AND due_at <= UTC_TIMESTAMP(6)""", attempt.token(), lease, row(lane, attempt));
        return advance(connection, lane, stamp, progress, () -> count.execute(connection) == 1);
    }

    @Override
    public void endAttempt(Connection connection, LaneRef lane, Attempt attempt, @Nullable Duration delay, String error)
            throws SQLException {
        Sql end = namespace.sql("""
                UPDATE waybill_pending SET ?, displaced_token = COALESCE(displaced_token, token), token = NULL, error = ?
                WHERE ? AND token = ?""", PendingRows.dueIn(delay), error, row(lane, attempt), attempt.token());
        transactions.run(connection, () -> end.execute(connection));
    }

    /** It puts the event first in line. Another node may have given up on the attempt, or on the event: that is undone. */
    @Override
    public void refundAttempt(Connection connection, LaneRef lane, Attempt attempt) throws SQLException {
        long token = attempt.token();
        transactions.run(connection, () -> {
            Instant first = namespace
                    .sql(
                            "SELECT ? FROM waybill_pending WHERE subscription_id = ?",
                            Columns.micros("LEAST(UTC_TIMESTAMP(6), COALESCE(MIN(due_at), UTC_TIMESTAMP(6)))"),
                            lane.subscription())
                    .one(connection, row -> Columns.instant(row, 1));
            namespace
                    .sql("""
                    UPDATE waybill_pending
                    SET state = 'due', attempts = attempts - 1, token = NULL, failed_at = NULL, due_at = ?,
                        displaced_token = NULLIF(displaced_token, ?)
                    WHERE ? AND (token = ? OR (displaced_token = ? AND state = 'failed'))""", first.minusNanos(1000), token, row(lane, attempt), token, token)
                    .execute(connection);
            return namespace.sql("""
                    UPDATE waybill_pending SET attempts = GREATEST(0, attempts - 1), displaced_token = NULL
                    WHERE ? AND displaced_token = ?""", row(lane, attempt), token).execute(connection);
        });
    }

    /** It has no first event to mark the lane with, and no listener that could commit the mark. */
    private @Nullable BitSet takeForRelay(Connection connection, LaneRef lane, long stamp, Duration timeout)
            throws SQLException {
        Sql.of("SET TRANSACTION ISOLATION LEVEL READ COMMITTED").execute(connection);
        Sql take = namespace.sql(
                "CALL waybill_take(?, ?, ?, ?, ?, 0, NULL, NULL)",
                lane.subscription(),
                lane.firstBucket(),
                stamp,
                seconds(timeout),
                Transactions.SILENCE_SECONDS);
        return take.number(connection) == 1 ? new BitSet() : null;
    }

    private static long seconds(Duration timeout) {
        return timeout.plusMillis(999).toSeconds();
    }

    private boolean advance(
            Connection connection, LaneRef lane, long stamp, Progress progress, Transactions.Work<Boolean> afterParking)
            throws SQLException {
        Sql lock = namespace.sql(
                "CALL waybill_lock_lane(?, ?, ?, ?)",
                lane.subscription(),
                lane.firstBucket(),
                stamp,
                Transactions.SILENCE_SECONDS);
        return transactions.undoneOnError(connection, () -> {
            if (lock.number(connection) == 1) {
                pending.park(connection, lane.subscription(), progress.park(), lane.ordered());
                if (afterParking.run()) {
                    moveCursor(connection, lane, stamp, progress, false, true);
                    return true;
                }
            }
            transactions.rollBack(connection);
            return false;
        });
    }

    private void recordEvents(Connection connection, LaneRef lane, Progress progress) throws SQLException {
        claims.giveBack(connection, lane.subscription(), progress.unclaim());
        pending.release(connection, lane.subscription(), progress.done());
        pending.park(connection, lane.subscription(), progress.park(), lane.ordered());
    }

    private void moveCursor(
            Connection connection, LaneRef lane, long stamp, Progress progress, boolean taken, boolean commit)
            throws SQLException {
        namespace
                .sql(
                        "CALL waybill_settle(?, ?, ?, ?, ?, ?)",
                        lane.subscription(),
                        lane.firstBucket(),
                        stamp,
                        progress.position(),
                        taken,
                        commit)
                .execute(connection);
    }

    private static Sql row(LaneRef lane, Attempt attempt) {
        return Sql.of("position = ? AND subscription_id = ?", attempt.event(), lane.subscription());
    }
}
