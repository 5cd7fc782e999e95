package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Sessions.SqlWork;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class PostgresLanes implements LaneStore {

    private final Sql read;
    private final Sql advance;
    private final TakenLanes taken;
    private final Sql beginAttempt;
    private final Sql endAttempt;
    private final Sql refundAttempt;

    PostgresLanes(Namespace namespace) {
        read = namespace.transaction("""
                SELECT o_position, o_stamp, o_scanned_through, o_head, o_due_in_ms,
                       o_state = 'waiting', o_attempts, o_tried, o_token, o_size,
                       o_event_id, o_source, o_type, o_key, o_key_version, o_occurred_at,
                       o_content_type, o_headers, o_payload, o_incoming, o_sender_version, o_outage_ms, o_plain_to
                FROM waybill_read(?, ?, ?, ?, ?, ?, ?, ?)""");
        taken = new TakenLanes(namespace);
        advance = namespace.transaction("SELECT waybill_advance(?, ?, ?, ?, ?, ?::bigint[])");
        beginAttempt = namespace.transaction("SELECT waybill_begin_attempt(?, ?, ?, ?, ?, ?::bigint[], ?, ?, ?)");
        endAttempt = namespace.transaction("SELECT waybill_end_attempt(?, ?, ?, ?::bigint, ?)");
        refundAttempt = namespace.transaction("SELECT waybill_refund_attempt(?, ?, ?)");
    }

    @Override
    public Page read(Connection connection, LaneRef lane, Page.Limits limits) throws SQLException {
        return read.query(
                connection,
                rows -> rows.next() ? page(rows, lane, limits) : Page.NONE,
                lane.subscription(),
                lane.firstBucket(),
                Columns.like(lane.patterns()),
                lane.ordered(),
                limits.pendingFirst(),
                limits.events(),
                limits.bytes(),
                limits.oversized());
    }

    @Override
    public boolean advance(Connection connection, LaneRef lane, long stamp, Progress progress) throws SQLException {
        return advance.isTrue(
                connection,
                stamp,
                lane.subscription(),
                lane.firstBucket(),
                progress.position(),
                lane.ordered(),
                Sql.longsOrNull(progress.park()));
    }

    @Override
    public @Nullable Taken take(Connection connection, Bid bid) throws SQLException {
        return taken.take(connection, bid);
    }

    @Override
    public void commit(Connection connection, Bid bid, Progress progress) throws SQLException {
        taken.commit(connection, bid, progress);
    }

    @Override
    public @Nullable Taken commitAndTake(Connection connection, Bid next) throws SQLException {
        return taken.commitAndTake(connection, next);
    }

    @Override
    public void settle(Connection connection, Bid bid, Progress progress) throws SQLException {
        taken.settle(connection, bid, progress);
    }

    @Override
    public void restore(Connection connection) {
        // The limits belong to the transaction.
    }

    @Override
    public @Nullable SqlWork stopperOf(Connection connection) {
        return null;
    }

    @Override
    public void rollBack(Connection connection) throws SQLException {
        connection.rollback();
    }

    @Override
    public boolean beginAttempt(
            Connection connection, LaneRef lane, long stamp, Progress progress, Attempt attempt, Duration lease)
            throws SQLException {
        return beginAttempt.isTrue(
                connection,
                stamp,
                lane.subscription(),
                lane.firstBucket(),
                progress.position(),
                lane.ordered(),
                Sql.longsOrNull(progress.park()),
                attempt.event(),
                attempt.token(),
                lease.toMillis());
    }

    @Override
    public void endAttempt(Connection connection, LaneRef lane, Attempt attempt, @Nullable Duration delay, String error)
            throws SQLException {
        endAttempt.execute(
                connection,
                lane.subscription(),
                attempt.event(),
                attempt.token(),
                delay == null ? null : delay.toMillis(),
                error);
    }

    @Override
    public void refundAttempt(Connection connection, LaneRef lane, Attempt attempt) throws SQLException {
        refundAttempt.execute(connection, lane.subscription(), attempt.event(), attempt.token());
    }

    private static Page page(ResultSet rows, LaneRef lane, Page.Limits limits) throws SQLException {
        long position = rows.getLong(1);
        long stamp = rows.getLong(2);
        Long scannedThrough = Columns.optionalLong(rows, 3);
        long head = rows.getLong(4);
        Duration dueIn = Columns.millis(rows, 5);
        Long plainTo = Columns.optionalLong(rows, 23);
        boolean fromLog = scannedThrough != null;

        List<Page.Entry> entries = new ArrayList<>();
        long through = scannedThrough == null ? position : scannedThrough;
        long bytes = 0;
        boolean oversized = false;
        while (!oversized && rows.next()) {
            long at = rows.getLong(1);
            int size = rows.getInt(10);
            bytes += size;
            oversized = size > limits.oversized();
            if (!oversized) {
                entries.add(new Page.Entry(
                        Columns.event(rows, at, 11),
                        fromLog && rows.getBoolean(6),
                        rows.getInt(7),
                        rows.getBoolean(8),
                        Columns.optionalLong(rows, 9),
                        Columns.millis(rows, 22)));
            }
            // A full page says nothing about the log beyond its last event.
            if (fromLog && (entries.size() == limits.events() || bytes >= limits.bytes())) {
                through = oversized ? at - 1 : at;
            }
        }
        BucketRange plain = plainTo == null ? null : new BucketRange(lane.firstBucket(), plainTo.intValue());
        return new Page(stamp, position, through, fromLog, through < head, oversized, dueIn, entries, plain);
    }
}
