package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.longsOrNull;
import static dev.waybill.internal.store.postgres.PostgresDriver.patterns;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LaneTenants;
import dev.waybill.internal.store.OutageMark;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Stamp;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class PostgresLanes implements LaneStore {

    private static final String ADVANCE = "waybill_advance(" + TakenLanes.MOVE + ", ?, ?::bigint[])";

    private final Prepared read;
    private final Prepared advance;
    private final TakenLanes taken;
    private final Prepared beginAttempt;
    private final Prepared endAttempt;
    private final Prepared refundAttempt;
    private final PostgresDialect db;

    PostgresLanes(PostgresDialect db) {
        this.db = db;
        read = db.committing("""
                SELECT o_position, o_stamp, o_scanned_through, o_head, o_due_in_ms,
                       o_state = 'waiting', o_attempts, o_tried, o_token, o_size,
                       o_event_id, o_source, o_type, o_key, o_key_version, o_occurred_at,
                       o_content_type, o_headers, o_payload, o_incoming, o_sender_version, o_outage_ms, o_bucket,
                       o_last_bucket, o_generation, o_head_at, o_slots, o_plain, o_tenant, o_without_tenants
                FROM waybill_read(?, ?, ?, ?, ?, ?, ?, ?, ?)""");
        taken = new TakenLanes(db);
        advance = db.committing("SELECT " + ADVANCE);
        beginAttempt = db.committing("SELECT CASE WHEN " + ADVANCE + " THEN waybill_begin_attempt(?, ?, ?, ?) END");
        endAttempt = db.committing("SELECT waybill_end_attempt(?, ?, ?, ?::bigint, ?, ?)");
        refundAttempt = db.committing("SELECT waybill_refund_attempt(?, ?, ?)");
    }

    @Override
    public Page read(Connection connection, LaneRef lane, Page.Limits limits) throws SQLException {
        return read.with(
                        lane.subscription(),
                        lane.number(),
                        patterns(lane.patterns()),
                        lane.ordered(),
                        limits.pendingFirst(),
                        limits.events(),
                        limits.bytes(),
                        limits.oversized(),
                        limits.scan())
                .read(connection, rows -> rows.next() ? page(rows, lane, limits) : Page.NONE);
    }

    @Override
    public boolean advance(Connection connection, Change change, Progress progress) throws SQLException {
        return advance.with(advancing(change, progress)).isTrue(connection);
    }

    @Override
    public Lock take(Connection connection, LockRequest request) throws SQLException {
        return taken.take(connection, request);
    }

    @Override
    public void commit(Connection connection, LockRequest request, Progress progress) throws SQLException {
        taken.commit(connection, request, progress);
    }

    @Override
    public Lock commitAndTake(Connection connection, LockRequest request, LockRequest next) throws SQLException {
        return taken.commitAndTake(connection, next);
    }

    @Override
    public void settle(Connection connection, LockRequest request, Progress progress) throws SQLException {
        taken.settle(connection, request, progress);
    }

    @Override
    public boolean beginAttempt(
            Connection connection, Change change, Progress progress, Attempt attempt, Duration lease)
            throws SQLException {
        return beginAttempt
                .with(advancing(
                        change,
                        progress,
                        change.lane().subscription(),
                        attempt.event(),
                        attempt.token(),
                        lease.toMillis()))
                .isTrue(connection);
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
        endAttempt
                .with(
                        lane.subscription(),
                        attempt.event(),
                        attempt.token(),
                        delay == null ? null : delay.toMillis(),
                        mark.name(),
                        error)
                .execute(connection);
    }

    @Override
    public void refundAttempt(Connection connection, LaneRef lane, Attempt attempt) throws SQLException {
        refundAttempt
                .with(lane.subscription(), attempt.event(), attempt.token())
                .execute(connection);
    }

    /** Its claims remain, so its id must not be used again, even where a copy of the tables has lost the sequence. */
    @Override
    public void removed(Connection connection, int subscription) throws SQLException {
        db.sql("UPDATE waybill_installation SET last_removed_id = greatest(last_removed_id, ?)", subscription)
                .execute(connection);
    }

    /** The parameters of {@link #ADVANCE}, and then those of what follows it. */
    private static @Nullable Object[] advancing(Change change, Progress progress, Object... more) {
        List<@Nullable Object> parameters = TakenLanes.move(change, progress.position());
        parameters.add(change.lane().ordered());
        parameters.add(longsOrNull(progress.park()));
        parameters.addAll(List.of(more));
        return parameters.toArray();
    }

    private static Page page(ResultSet rows, LaneRef lane, Page.Limits limits) throws SQLException {
        long position = rows.getLong(1);
        Long scannedThrough = Columns.optionalLong(rows, 3);
        long head = rows.getLong(4);
        Duration dueIn = Columns.millis(rows, 5);
        Stamp stamp = new Stamp(rows.getLong(25), rows.getLong(2), null)
                .anchoredAt(head, Columns.optionalInstant(rows, 26), position);
        Page.Cursor cursor = new Page.Cursor(
                stamp,
                position,
                BucketRange.of(lane.number(), rows.getInt(24)),
                LaneTenants.read(rows, 29),
                rows.getInt(27),
                rows.getBoolean(28));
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
                        rows.getInt(23),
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
        return new Page(cursor, through, fromLog, through < head, oversized, dueIn, entries);
    }
}
