package dev.waybill.internal.store.postgres;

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

final class PostgresLeases implements LeaseStore {

    private final Sql limitBareIds;
    private final Sql takeIn;
    private final Sql lease;
    private final Sql undoLease;
    private final Sql renew;
    private final Sql settle;
    private final Sql doubtIfLost;

    PostgresLeases(Namespace namespace) {
        limitBareIds = namespace.transaction("""
                UPDATE waybill_subscription
                SET bare_ids_until = CASE WHEN attended_until > now() THEN now() + ? * interval '1 ms'
                                          WHEN attended_until IS NOT NULL THEN now() ELSE 'epoch' END
                WHERE id = ? AND bare_ids_until IS NULL""");
        takeIn = namespace.transaction("SELECT waybill_take_in(?, ?, ?, ?)");
        lease = namespace.transaction("""
                SELECT o_position, o_ms, o_attempts, o_taken_over, o_uncertain, o_suspect, o_claimed, o_outage_ms,
                       o_event_id, o_source, o_type, o_key, o_key_version, o_occurred_at,
                       o_content_type, o_headers, o_payload, o_incoming, o_sender_version, o_for_others,
                       o_position IS NOT NULL AND waybill_keeps_bare_id(?, o_position), o_watermark, o_cursor
                FROM waybill_lease(?, ?, ?, ?, ?, ?, ?, ?, ?)""");
        // An uncertain one stays 'running', so that its next lease is a takeover, as this one may have been.
        undoLease = namespace.transaction("""
                UPDATE waybill_pending
                SET state = CASE WHEN uncertain THEN 'running' ELSE 'due' END,
                    attempts = attempts - 1, token = NULL, due_at = clock_timestamp()
                WHERE subscription_id = ? AND due_at IS NOT NULL AND token = ?""");
        renew = namespace.transaction("SELECT waybill_renew(?, ?, ?, ?, p_holder => 0)");
        settle = namespace.transaction("SELECT waybill_settle_leases(?, ?, ?, ?, ?, ?::boolean[], ?::boolean[], ?, ?)");
        doubtIfLost = namespace.transaction("SELECT waybill_doubt_lost_leases(?, ?, ?, ?, ?::timestamptz, ?)");
    }

    @Override
    public void limitBareIds(Connection connection, int subscription) throws SQLException {
        limitBareIds.execute(connection, LONGEST_DEPLOY.toMillis(), subscription);
    }

    @Override
    public boolean takeIn(Connection connection, LaneRef lane, int events, int scan) throws SQLException {
        return takeIn.isTrue(connection, lane.subscription(), lane.ordered(), events, scan);
    }

    @Override
    public Leased lease(Connection connection, LaneRef lane, Demand demand, Watermark watermark) throws SQLException {
        return lease.query(
                connection,
                rows -> leased(rows, demand.token(), watermark),
                lane.subscription(),
                lane.subscription(),
                Columns.like(lane.patterns()),
                demand.events(),
                demand.bytes(),
                demand.suspect(),
                demand.token(),
                demand.length().toMillis(),
                watermark.holder(),
                watermark.leasedAt());
    }

    @Override
    public void undoLease(Connection connection, LaneRef lane, long token) throws SQLException {
        undoLease.execute(connection, lane.subscription(), token);
    }

    @Override
    public int renew(Connection connection, LaneRef lane, List<Attempt> attempts, Duration length) throws SQLException {
        return renew.one(
                connection,
                row -> row.getInt(1),
                lane.subscription(),
                Sql.longs(attempts.stream().map(Attempt::event).toList()),
                Sql.longs(attempts.stream().map(Attempt::token).toList()),
                length.toMillis());
    }

    @Override
    public int settle(Connection connection, LaneRef lane, List<Settlement> settlements) throws SQLException {
        return settle.one(
                connection,
                row -> row.getInt(1),
                lane.subscription(),
                Sql.longs(
                        settlements.stream().map(each -> each.attempt().event()).toList()),
                Sql.longs(
                        settlements.stream().map(each -> each.attempt().token()).toList()),
                Sql.texts(settlements, each -> each.disposition().name().toLowerCase(Locale.ROOT)),
                Sql.longs(settlements.stream()
                        .map(each -> each.delay().toMillis())
                        .toList()),
                Sql.texts(settlements, Settlement::refund),
                Sql.texts(settlements, Settlement::uncertain),
                Sql.texts(settlements, Settlement::mark),
                Sql.texts(settlements, Settlement::error));
    }

    @Override
    public OptionalLong doubtIfLost(Connection connection, LaneRef lane, Watermark watermark, boolean retries)
            throws SQLException {
        return doubtIfLost.one(
                connection,
                row -> row.getObject(1) == null ? OptionalLong.empty() : OptionalLong.of(row.getLong(1)),
                lane.subscription(),
                watermark.holder(),
                watermark.leasedAt(),
                watermark.position(),
                watermark.latestEvent(),
                retries);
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
