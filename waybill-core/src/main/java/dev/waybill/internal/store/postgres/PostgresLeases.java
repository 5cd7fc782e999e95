package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.longs;
import static dev.waybill.internal.store.postgres.PostgresDriver.patterns;
import static dev.waybill.internal.store.postgres.PostgresDriver.texts;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.Dialect;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LeaseStore;
import dev.waybill.internal.store.Watermark;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

final class PostgresLeases implements LeaseStore {

    private final PostgresDialect db;
    private final Prepared takeIn;
    private final Prepared lease;
    private final Prepared undoLease;
    private final Prepared renew;
    private final Prepared settle;
    private final Prepared doubtIfLost;

    PostgresLeases(PostgresDialect db) {
        this.db = db;
        takeIn = db.committing("SELECT waybill_take_in(?, ?, ?, ?, ?)");
        lease = db.committing("""
                SELECT o_position, o_ms, o_attempts, o_taken_over, o_uncertain, o_suspect, o_claimed, o_outage_ms,
                       o_event_id, o_source, o_type, o_key, o_key_version, o_occurred_at,
                       o_content_type, o_headers, o_payload, o_incoming, o_sender_version, o_for_others,
                       o_position IS NOT NULL AND waybill_keeps_bare_id(?, o_position), o_watermark, o_cursor
                FROM waybill_lease(?, ?, ?::bigint[], ?, ?, ?, ?, ?, ?, ?, ?)""");
        // An uncertain one stays 'running', so that its next lease is a takeover, as this one may have been.
        undoLease = db.committing("""
                UPDATE waybill_pending
                SET state = CASE WHEN uncertain THEN 'running' ELSE 'due' END,
                    attempts = attempts - 1, token = NULL, due_at = clock_timestamp()
                WHERE subscription_id = ? AND due_at IS NOT NULL AND token = ?""");
        renew = db.committing("SELECT waybill_renew(?, ?, ?, ?, p_holder => 0)");
        settle = db.committing("SELECT waybill_settle_leases(?, ?, ?, ?, ?, ?::boolean[], ?::boolean[], ?, ?)");
        doubtIfLost = db.committing("SELECT waybill_doubt_lost_leases(?, ?, ?, ?, ?::timestamptz, ?)");
    }

    @Override
    public boolean takeIn(Connection connection, LaneRef lane, int events, int scan) throws SQLException {
        return takeIn.with(lane.subscription(), lane.number(), lane.ordered(), events, scan)
                .isTrue(connection);
    }

    @Override
    public Leased lease(Connection connection, LaneRef lane, Demand demand, Watermark watermark) throws SQLException {
        Choice choice = demand.choice();
        if (choice == null) {
            return lease(connection, lane, demand, watermark, null);
        }
        return db.transaction(
                connection,
                Dialect.SHORT,
                LANE_WAIT,
                () -> lease(connection, lane, demand, watermark, choice.positions(connection, demand.events())));
    }

    private Leased lease(
            Connection connection, LaneRef lane, Demand demand, Watermark watermark, @Nullable List<Long> only)
            throws SQLException {
        return lease.with(
                        lane.subscription(),
                        lane.subscription(),
                        lane.number(),
                        only == null ? null : longs(only),
                        patterns(lane.patterns()),
                        only == null ? demand.events() : only.size(),
                        demand.bytes(),
                        demand.suspect(),
                        demand.token(),
                        demand.length().toMillis(),
                        watermark.holder(),
                        watermark.leasedAt())
                .read(connection, rows -> leased(rows, demand.token(), watermark));
    }

    @Override
    public void undoLease(Connection connection, LaneRef lane, long token) throws SQLException {
        undoLease.with(lane.subscription(), token).execute(connection);
    }

    @Override
    public int renew(Connection connection, LaneRef lane, List<Attempt> attempts, Duration length) throws SQLException {
        return renew.with(
                        lane.subscription(),
                        longs(attempts.stream().map(Attempt::event).toList()),
                        longs(attempts.stream().map(Attempt::token).toList()),
                        length.toMillis())
                .one(connection, row -> row.getInt(1));
    }

    @Override
    public int settle(Connection connection, LaneRef lane, List<Settlement> settlements) throws SQLException {
        return settle.with(
                        lane.subscription(),
                        longs(settlements.stream()
                                .map(each -> each.attempt().event())
                                .toList()),
                        longs(settlements.stream()
                                .map(each -> each.attempt().token())
                                .toList()),
                        texts(settlements, each -> each.disposition().name().toLowerCase(Locale.ROOT)),
                        longs(settlements.stream()
                                .map(each -> each.delay().toMillis())
                                .toList()),
                        texts(settlements, Settlement::refund),
                        texts(settlements, Settlement::uncertain),
                        texts(settlements, Settlement::mark),
                        texts(settlements, Settlement::error))
                .one(connection, row -> row.getInt(1));
    }

    @Override
    public OptionalLong doubtIfLost(Connection connection, LaneRef lane, Watermark watermark, boolean retries)
            throws SQLException {
        return doubtIfLost
                .with(
                        lane.subscription(),
                        watermark.holder(),
                        watermark.leasedAt(),
                        watermark.position(),
                        watermark.latestEvent(),
                        retries)
                .one(
                        connection,
                        row -> row.getObject(1) == null ? OptionalLong.empty() : OptionalLong.of(row.getLong(1)));
    }

    private static Leased leased(ResultSet rows, long token, Watermark watermark) throws SQLException {
        List<Lease> leases = new ArrayList<>();
        while (rows.next()) {
            Long position = Columns.optionalLong(rows, 1);
            if (position == null) {
                Watermark advanced = watermark.advanced(rows.getLong(22), rows.getLong(23), leases);
                return new Leased(leases, Columns.millis(rows, 2), rows.getBoolean(20), advanced);
            }
            leases.add(new Lease(
                    Columns.event(rows, position, 9),
                    new Attempt(position, token),
                    rows.getInt(3),
                    rows.getBoolean(4),
                    rows.getBoolean(5),
                    rows.getBoolean(6),
                    rows.getBoolean(7),
                    Duration.ofMillis(rows.getLong(2)),
                    Columns.millis(rows, 8),
                    rows.getBoolean(21)));
        }
        return new Leased(leases, null, false, null);
    }
}
