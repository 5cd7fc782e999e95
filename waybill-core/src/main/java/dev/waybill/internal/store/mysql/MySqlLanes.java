package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.Dialect;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.OutageMark;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Sessions.SqlWork;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.store.Wants;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

record MySqlLanes(MySqlDialect db, Pages pages, PendingRows pending, Claims claims) implements LaneStore {
    /** The shortest that MySQL allows. A group that waits this long for a row gives way, and comes back smaller. */
    private static final int GROUP_LOCK_WAIT_SECONDS = 1;

    @Override
    public Page read(Connection connection, LaneRef lane, Page.Limits limits) throws SQLException {
        return pages.read(connection, lane, limits);
    }

    @Override
    public boolean advance(Connection connection, Change change, Progress progress) throws SQLException {
        return advance(connection, change, progress, () -> true);
    }

    @Override
    public Lock take(Connection connection, LockRequest request) throws SQLException {
        List<StoredEvent> events = request.events();
        if (events.isEmpty()) {
            query("SET TRANSACTION ISOLATION LEVEL READ COMMITTED").execute(connection);
            // A relay has no first event to mark the lane with, and no listener that could commit the mark.
            return take(connection, request, Dialect.SHORT.toSeconds(), 0, null);
        }
        StoredEvent first = events.get(0);
        if (events.size() == 1) {
            return take(connection, request, seconds(request.timeout()), first.position(), first);
        }
        Lock lock = take(connection, request, GROUP_LOCK_WAIT_SECONDS, first.position(), null);
        if (lock instanceof Refusal) {
            return lock;
        }
        List<Claims.Id> ids = events.stream()
                .map(event -> new Claims.Id(event.source(), event.id()))
                .toList();
        return new Taken(claims.take(connection, Wants.consumer(request.lane().subscription()), ids), false);
    }

    @Override
    public void commit(Connection connection, LockRequest request, Progress progress) throws SQLException {
        LaneRef lane = request.lane();
        recordEvents(connection, lane, progress);
        for (Setback setback : progress.setbacks()) {
            db.sql(
                            """
                            UPDATE waybill_pending SET ?, ?, token = NULL, attempts = ?, error = ?
                            WHERE position = ? AND subscription_id = ?""",
                            PendingRows.dueIn(setback.delay()),
                            PendingRows.marked(setback.mark()),
                            setback.attempts(),
                            setback.error(),
                            setback.event(),
                            lane.subscription())
                    .execute(connection);
        }
        moveCursor(connection, request.change(), progress, true, true);
    }

    @Override
    public Lock commitAndTake(Connection connection, LockRequest request, LockRequest next) throws SQLException {
        StoredEvent event = next.events().get(0);
        return db.sql(
                        "CALL waybill_settle_and_take(?, ?, ?, ?, ?, ?, ?, ?, ?)",
                        request.lane().subscription(),
                        request.lane().number(),
                        request.change().from().value(),
                        request.change().to().value(),
                        request.position(),
                        next.slots(),
                        event.position(),
                        event.source(),
                        event.id())
                .one(connection, MySqlLanes::lock);
    }

    @Override
    public void settle(Connection connection, LockRequest request, Progress progress) throws SQLException {
        recordEvents(connection, request.lane(), progress);
        moveCursor(connection, request.change(), progress, true, false);
    }

    @Override
    public void restore(Connection connection) throws SQLException {
        db.sql("CALL waybill_end(NULL)").execute(connection);
    }

    /** A session's id means another session on another server, or after a restart. */
    @Override
    public SqlWork stopperOf(Connection connection) throws SQLException {
        long began = System.nanoTime();
        Query end = query("SELECT CONNECTION_ID(), CONCAT(@@hostname, ':', @@port)")
                .one(connection, row -> db.sql("CALL waybill_end_session(?, ?)", row.getLong(1), row.getString(2)));
        return other -> {
            long uptime = query("SHOW GLOBAL STATUS LIKE 'Uptime'").one(other, row -> row.getLong(2));
            if (uptime >= Duration.ofNanos(System.nanoTime() - began).toSeconds()) {
                end.execute(other);
            }
        };
    }

    @Override
    public void rollBack(Connection connection) throws SQLException {
        db.rollBack(connection);
    }

    @Override
    public boolean beginAttempt(
            Connection connection, Change change, Progress progress, Attempt attempt, Duration lease)
            throws SQLException {
        // Ending an attempt leaves the stamp alone, so the row itself must say that it is still due.
        Query count = db.sql("""
                UPDATE waybill_pending
                SET state = 'running', attempts = attempts + 1, displaced_token = token, token = ?,
                    due_at = UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND
                WHERE ? AND due_at <= UTC_TIMESTAMP(6)""", attempt.token(), lease, row(change.lane(), attempt));
        return advance(connection, change, progress, () -> count.execute(connection) == 1);
    }

    @Override
    public void endAttempt(
            Connection connection,
            LaneRef lane,
            Attempt attempt,
            @Nullable Duration delay,
            OutageMark mark,
            String error)
            throws SQLException {
        Query end = db.sql(
                """
                UPDATE waybill_pending SET ?, ?, displaced_token = COALESCE(displaced_token, token), token = NULL, error = ?
                WHERE ? AND token = ?""", PendingRows.dueIn(delay), PendingRows.marked(mark), error, row(lane, attempt), attempt.token());
        db.transaction(connection, () -> end.execute(connection));
    }

    /** It puts the event first in line. Another node may have given up on the attempt, or on the event: that is undone. */
    @Override
    public void refundAttempt(Connection connection, LaneRef lane, Attempt attempt) throws SQLException {
        long token = attempt.token();
        db.transaction(connection, () -> {
            Instant first = db.sql(
                            "SELECT {time LEAST(UTC_TIMESTAMP(6), COALESCE(MIN(due_at), UTC_TIMESTAMP(6)))} FROM waybill_pending WHERE subscription_id = ?",
                            lane.subscription())
                    .one(connection, row -> Columns.instant(row, 1));
            db.sql("""
                    UPDATE waybill_pending
                    SET state = 'due', attempts = attempts - 1, token = NULL, failed_at = NULL, due_at = ?,
                        displaced_token = NULLIF(displaced_token, ?)
                    WHERE ? AND (token = ? OR (displaced_token = ? AND state = 'failed'))""", first.minusNanos(1000), token, row(lane, attempt), token, token)
                    .execute(connection);
            return db.sql("""
                    UPDATE waybill_pending SET attempts = GREATEST(0, attempts - 1), displaced_token = NULL
                    WHERE ? AND displaced_token = ?""", row(lane, attempt), token).execute(connection);
        });
    }

    /** Each slot is a row that {@code waybill_take} locks. */
    @Override
    public void slotsSet(Connection connection, int subscription, int slots) throws SQLException {
        Sql rows =
                Sql.join(", ", IntStream.range(0, slots).boxed().toList(), slot -> Sql.row(subscription + "/" + slot));
        db.sql("INSERT INTO waybill_lock VALUES ? ON DUPLICATE KEY UPDATE name = name", rows)
                .execute(connection);
    }

    /** A person has now seen to what was left unsettled. */
    @Override
    public void resumed(Connection connection, int subscription) throws SQLException {
        db.sql("UPDATE waybill_cursor SET unsettled = NULL WHERE subscription_id = ?", subscription)
                .execute(connection);
    }

    @Override
    public void removed(Connection connection, int subscription) throws SQLException {
        db.sql("DELETE FROM waybill_lock WHERE name LIKE ?", subscription + "/%")
                .execute(connection);
    }

    private Lock take(
            Connection connection, LockRequest request, long lockWaitSeconds, long first, @Nullable StoredEvent claim)
            throws SQLException {
        return db.sql(
                        "CALL waybill_take(?, ?, ?, ?, ?, ?, ?)",
                        expected(request.change()),
                        request.slots(),
                        seconds(request.timeout()),
                        lockWaitSeconds,
                        first,
                        claim == null ? null : claim.source(),
                        claim == null ? null : claim.id())
                .one(connection, MySqlLanes::lock);
    }

    private static Lock lock(ResultSet row) throws SQLException {
        if (!row.getBoolean(1)) {
            return Refusal.LANE_LOST;
        }
        return row.getBoolean(2) ? new Taken(BitSet.valueOf(new long[] {row.getLong(3)}), true) : Refusal.NO_SLOT;
    }

    /** The five parameters that name a lane as it was read. */
    private static Sql expected(Change change) {
        Stamp.Anchor anchor = change.from().anchor();
        return Sql.of(
                "?, ?, ?, ?, ?",
                change.lane().subscription(),
                change.lane().number(),
                change.from().value(),
                anchor == null ? 0 : anchor.position(),
                anchor == null ? null : anchor.sequencedAt());
    }

    private static long seconds(Duration timeout) {
        return timeout.plusMillis(999).toSeconds();
    }

    private boolean advance(Connection connection, Change change, Progress progress, Dialect.Work<Boolean> afterParking)
            throws SQLException {
        LaneRef lane = change.lane();
        Query lock = db.sql("CALL waybill_lock_lane(?, ?)", expected(change), Dialect.SHORT.toSeconds());
        return db.undoneOnError(connection, () -> {
            if (lock.number(connection) == 1) {
                pending.park(connection, lane.subscription(), progress.park(), lane.ordered());
                if (afterParking.run()) {
                    moveCursor(connection, change, progress, false, true);
                    return true;
                }
            }
            db.rollBack(connection);
            return false;
        });
    }

    private void recordEvents(Connection connection, LaneRef lane, Progress progress) throws SQLException {
        claims.giveBack(connection, lane.subscription(), progress.unclaim());
        pending.release(connection, lane.subscription(), progress.done());
        pending.park(connection, lane.subscription(), progress.park(), lane.ordered());
    }

    private void moveCursor(Connection connection, Change change, Progress progress, boolean taken, boolean commit)
            throws SQLException {
        db.sql(
                        "CALL waybill_settle(?, ?, ?, ?, ?, ?, ?)",
                        change.lane().subscription(),
                        change.lane().number(),
                        change.from().value(),
                        change.to().value(),
                        progress.position(),
                        taken,
                        commit)
                .execute(connection);
    }

    private static Sql row(LaneRef lane, Attempt attempt) {
        return Sql.of("position = ? AND subscription_id = ?", attempt.event(), lane.subscription());
    }
}
