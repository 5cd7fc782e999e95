package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Sessions.SqlWork;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class PostgresLanes implements LaneStore {

    private final Sql read;
    private final Sql advance;
    private final Sql take;
    private final Sql takeForRelay;
    private final Sql settle;
    private final Sql commit;
    private final Sql commitWithSetbacks;
    private final Sql beginAttempt;
    private final Sql endAttempt;
    private final Sql refundAttempt;

    PostgresLanes(Namespace namespace) {
        read = namespace.transaction("""
                SELECT o_position, o_stamp, o_scanned_through, o_head, o_due_in_ms,
                       o_state = 'waiting', o_attempts, o_tried, o_token, o_size,
                       o_event_id, o_source, o_type, o_key, o_key_version, o_occurred_at,
                       o_content_type, o_headers, o_payload, o_incoming, o_sender_version, o_outage_ms
                FROM waybill_read(?, ?, ?, ?, ?, ?, ?, ?)""");
        advance = namespace.transaction("SELECT waybill_advance(?, ?, ?, ?, ?, ?::bigint[])");
        take = namespace.sql("""
                SELECT waybill_take(?, ?, ?, ?, ?, ?);
                DECLARE listener_transaction CURSOR WITH HOLD FOR SELECT waybill_refuse_commit()""");
        // At a stricter level the commit could be refused, after the events have gone out.
        takeForRelay = namespace.begin("""
                SELECT waybill_take(?, ?, ?, ?, ?, ?);
                DECLARE listener_transaction CURSOR WITH HOLD FOR SELECT waybill_refuse_commit()""");
        commitWithSetbacks = namespace.sql("""
                CLOSE listener_transaction;
                SELECT waybill_settle(?, ?, ?, ?, ?, ?::bigint[], ?::bigint[], ?::bigint[]);
                SELECT waybill_set_back(?, ?::bigint[], ?::integer[], ?::bigint[], ?::boolean[], ?);
                COMMIT""");
        settle = namespace.sql("""
                CLOSE listener_transaction;
                SELECT waybill_settle(?, ?, ?, ?, ?, ?::bigint[], ?::bigint[], ?::bigint[])""");
        commit = namespace.sql("""
                CLOSE listener_transaction;
                SELECT waybill_settle(?, ?, ?, ?, ?, ?::bigint[], ?::bigint[], ?::bigint[]);
                COMMIT""");
        beginAttempt = namespace.transaction("SELECT waybill_begin_attempt(?, ?, ?, ?, ?, ?::bigint[], ?, ?, ?)");
        endAttempt = namespace.transaction("SELECT waybill_end_attempt(?, ?, ?, ?::bigint, ?)");
        refundAttempt = namespace.transaction("SELECT waybill_refund_attempt(?, ?, ?)");
    }

    @Override
    public Page read(Connection connection, LaneRef lane, Page.Limits limits) throws SQLException {
        return read.query(
                connection,
                rows -> rows.next() ? page(rows, limits) : Page.NONE,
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
                positions(progress.park()));
    }

    @Override
    public @Nullable BitSet take(
            Connection connection, LaneRef lane, long stamp, List<StoredEvent> events, Duration timeout)
            throws SQLException {
        Optional<BitSet> claimedBefore = (events.isEmpty() ? takeForRelay : take)
                .one(
                        connection,
                        row -> indexes(row.getArray(1)),
                        lane.subscription(),
                        lane.firstBucket(),
                        stamp,
                        Math.toIntExact(timeout.toMillis()),
                        Sql.texts(events, StoredEvent::source),
                        Sql.texts(events, StoredEvent::id));
        if (claimedBefore.isEmpty()) {
            connection.rollback();
        }
        return claimedBefore.orElse(null);
    }

    @Override
    public void commit(Connection connection, LaneRef lane, long stamp, Progress progress) throws SQLException {
        if (!progress.setbacks().isEmpty()) {
            commitWithSetbacks(connection, lane, stamp, progress);
        } else {
            finish(commit, connection, lane, stamp, progress);
        }
    }

    @Override
    public void settle(Connection connection, LaneRef lane, long stamp, Progress progress) throws SQLException {
        finish(settle, connection, lane, stamp, progress);
    }

    @Override
    public void restore(Connection connection) {
        // The limits belong to the transaction.
    }

    @Override
    public @Nullable SqlWork stopperOf(Connection connection) {
        return null;
    }

    private static void finish(Sql last, Connection connection, LaneRef lane, long stamp, Progress progress)
            throws SQLException {
        try {
            last.execute(
                    connection,
                    stamp,
                    lane.subscription(),
                    lane.firstBucket(),
                    progress.position(),
                    lane.ordered(),
                    positions(progress.park()),
                    positions(progress.done()),
                    positions(progress.unclaim()));
        } catch (SQLException e) {
            if ("34000".equals(e.getSQLState())) {
                throw new SQLException(
                        "The listener ended its transaction, and with it its claim. Throw an exception instead.",
                        "2D000",
                        e);
            }
            throw e;
        }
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
                positions(progress.park()),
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

    private void commitWithSetbacks(Connection connection, LaneRef lane, long stamp, Progress progress)
            throws SQLException {
        List<Setback> setbacks = progress.setbacks();
        commitWithSetbacks.execute(
                connection,
                stamp,
                lane.subscription(),
                lane.firstBucket(),
                progress.position(),
                lane.ordered(),
                positions(progress.park()),
                positions(progress.done()),
                positions(progress.unclaim()),
                lane.subscription(),
                Sql.texts(setbacks, Setback::event),
                Sql.texts(setbacks, Setback::attempts),
                Sql.texts(
                        setbacks,
                        each -> each.delay() == null ? null : each.delay().toMillis()),
                Sql.texts(setbacks, Setback::outage),
                Sql.texts(setbacks, Setback::error));
    }

    private static Page page(ResultSet rows, Page.Limits limits) throws SQLException {
        long position = rows.getLong(1);
        long stamp = rows.getLong(2);
        Long scannedThrough = Columns.optionalLong(rows, 3);
        long head = rows.getLong(4);
        Duration dueIn = Columns.millis(rows, 5);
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
        return new Page(stamp, position, through, fromLog, through < head, oversized, dueIn, entries);
    }

    private static Optional<BitSet> indexes(@Nullable Array fromOne) throws SQLException {
        if (fromOne == null) {
            return Optional.empty();
        }
        BitSet indexes = new BitSet();
        Sql.list(fromOne, Integer[].class).forEach(index -> indexes.set(index - 1));
        return Optional.of(indexes);
    }

    private static Sql.@Nullable ArrayOf positions(List<Long> positions) {
        return positions.isEmpty() ? null : Sql.longs(positions);
    }
}
