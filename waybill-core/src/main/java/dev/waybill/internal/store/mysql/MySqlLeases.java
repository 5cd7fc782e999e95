package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;
import static java.util.stream.Collectors.toMap;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.Cursors;
import dev.waybill.internal.store.Dialect;
import dev.waybill.internal.store.HistoryStore;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LaneTenants;
import dev.waybill.internal.store.LeaseStore;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.store.Wants;
import dev.waybill.internal.store.Watermark;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lock of the first lane orders all parking and releasing, whichever lane an event is in. */
record MySqlLeases(MySqlDialect db, Watermarks watermarks, PendingRows pending, Claims claims) implements LeaseStore {

    /**
     * What a lease needs to know first.
     *
     * @param stored the watermark's time as the database has it, or 0
     * @param tenants null if the lane or its subscription is paused or gone
     */
    private record Standing(
            long stored, long now, @Nullable LaneTenants tenants, long doubtedAfter, long doubtedThrough, long cursor) {

        boolean isBehind(Watermark watermark) {
            return stored < watermark.leasedAt() && watermark.leasedAt() > Watermarks.oldestKept(now);
        }
    }

    private record Due(long position, boolean takenOver, boolean suspect) {}

    private record Details(
            long position,
            int size,
            int attempts,
            boolean uncertain,
            boolean claimed,
            Duration age,
            @Nullable Duration outage,
            boolean keepsBareId) {}

    @Override
    public boolean takeIn(Connection connection, LaneRef lane, int events, int scan) throws SQLException {
        int subscription = lane.subscription();
        return db.transaction(connection, Dialect.SHORT, LANE_WAIT, () -> {
            if (!lane.isShared()) {
                db.sql("SELECT 1 FROM waybill_cursor WHERE ? FOR UPDATE", firstLane(lane))
                        .execute(connection);
            }
            Cursors.Lane cursor = Cursors.lock(db, connection, lane).orElse(null);
            long head = new HistoryStore(db).head(connection);
            if (cursor == null
                    || cursor.paused()
                    || cursor.position() >= head
                    || !db.sql("SELECT 1 FROM waybill_subscription WHERE id = ? AND NOT paused", subscription)
                            .findsAny(connection)) {
                return false;
            }
            long scanned = Math.min(head, cursor.position() + scan);
            Sql owed = Sql.of(
                    "? AND ?",
                    cursor.owns(db),
                    Wants.of(db, connection, subscription).owed());
            List<Long> positions = new HistoryStore(db).positions(connection, cursor.position(), scanned, owed, events);
            long through = positions.size() == events ? positions.get(events - 1) : scanned;
            pending.park(connection, subscription, positions, lane.ordered());
            db.sql(
                            "UPDATE waybill_cursor SET position = ?, stamp = ? WHERE ?",
                            through,
                            Stamp.draw(),
                            Cursors.row(subscription, lane.number()))
                    .execute(connection);
            return through < head;
        });
    }

    /** Payloads are fetched after the commit, so that a client that does not read them holds no lock. */
    @Override
    public Leased lease(Connection connection, LaneRef lane, Demand demand, Watermark watermark) throws SQLException {
        Map<Due, Details> chosen = new LinkedHashMap<>();
        Choice choice = demand.choice();
        Leased outlook = db.transaction(connection, Dialect.SHORT, choice == null ? Dialect.SHORT : LANE_WAIT, () -> {
            // It may wait for an operator, who may be pausing the lane.
            List<Long> only = choice == null ? null : choice.positions(connection, demand.events());
            Standing standing = standing(connection, lane, watermark);
            boolean lost = standing.isBehind(watermark);
            LaneTenants tenants = standing.tenants();
            if (lost || tenants == null) {
                return new Leased(List.of(), null, false, lost ? null : watermark);
            }
            Sql own = tenants.including(Sql.of("tenant"));
            Sql allowed = only == null ? own : Sql.of("position IN ?", Sql.list(only));
            chosen.putAll(choose(connection, lane, demand, lockDue(connection, lane, demand, standing, allowed)));
            if (chosen.isEmpty()) {
                return outlook(connection, lane, own, watermark);
            }
            count(connection, lane, demand, chosen.keySet());
            long raised = watermarks.raise(connection, watermark, standing.now());
            return outlook(connection, lane, own, watermark.advanced(raised, standing.cursor(), List.of()));
        });
        Watermark raised = outlook.watermark();
        if (chosen.isEmpty() || raised == null) {
            return outlook;
        }
        Map<Long, StoredEvent> events = fetch(connection, lane, positions(chosen.keySet()), demand.token());
        List<Lease> leases = new ArrayList<>();
        chosen.forEach((due, details) -> {
            StoredEvent event = events.get(due.position());
            if (event != null) {
                leases.add(new Lease(
                        event,
                        new Attempt(due.position(), demand.token()),
                        details.attempts() + 1,
                        due.takenOver(),
                        details.uncertain() || due.takenOver(),
                        due.suspect(),
                        details.claimed(),
                        details.age(),
                        details.outage(),
                        details.keepsBareId()));
            }
        });
        return new Leased(
                leases, outlook.nextDueIn(), outlook.dueForOthers(), raised.advanced(raised.leasedAt(), 0, leases));
    }

    /** An uncertain one stays 'running', so that its next lease is a takeover, as this one may have been. */
    @Override
    public void undoLease(Connection connection, LaneRef lane, long token) throws SQLException {
        db.transaction(connection, () -> {
            List<Long> leased = db.sql("""
                    SELECT position FROM waybill_pending FORCE INDEX (by_state)
                    WHERE state = 'running' AND subscription_id = ? AND token = ?""", lane.subscription(), token).numbers(connection);
            return query("""
                    UPDATE ? SET state = IF(uncertain, 'running', 'due'), attempts = attempts - 1, token = NULL,
                        due_at = UTC_TIMESTAMP(6)
                    WHERE token = ?""", pending.at(lane.subscription(), leased), token).execute(connection);
        });
    }

    /** A row that is locked is being ended or taken over, and needs no renewal. */
    @Override
    public int renew(Connection connection, LaneRef lane, List<Attempt> attempts, Duration lease) throws SQLException {
        Sql rows = pending.at(
                lane.subscription(), attempts.stream().map(Attempt::event).toList());
        Set<Attempt> own = Set.copyOf(attempts);
        return db.transaction(connection, () -> {
            List<Long> held = query("SELECT i.n, token FROM ? WHERE token IS NOT NULL FOR UPDATE SKIP LOCKED", rows)
                    .all(connection, row -> new Attempt(row.getLong(1), row.getLong(2)))
                    .stream()
                    .filter(own::contains)
                    .map(Attempt::event)
                    .toList();
            query(
                            "UPDATE ? SET due_at = UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND",
                            pending.at(lane.subscription(), held),
                            lease)
                    .execute(connection);
            return held.size();
        });
    }

    @Override
    public int settle(Connection connection, LaneRef lane, List<Settlement> settlements) throws SQLException {
        return db.transaction(connection, Dialect.SHORT, LANE_WAIT, () -> {
            db.sql(
                            "UPDATE waybill_cursor SET stamp = ?, moved_at = UTC_TIMESTAMP(6) WHERE ?",
                            Stamp.draw(),
                            firstLane(lane))
                    .execute(connection);
            return new Settlements(db, pending, claims).record(connection, lane.subscription(), settlements);
        });
    }

    @Override
    public OptionalLong doubtIfLost(Connection connection, LaneRef lane, Watermark watermark, boolean retries)
            throws SQLException {
        return db.transaction(connection, Dialect.SHORT, LANE_WAIT, () -> {
            Standing standing = standing(connection, lane, watermark);
            if (!standing.isBehind(watermark)) {
                return OptionalLong.empty();
            }
            watermarks.doubt(connection, lane.subscription(), watermark, retries);
            watermarks.raise(connection, watermark, standing.now());
            return OptionalLong.of(standing.stored());
        });
    }

    private Standing standing(Connection connection, LaneRef lane, Watermark watermark) throws SQLException {
        return db.sql("""
                        SELECT ?, {time UTC_TIMESTAMP(6)}, c.tenant IS NOT NULL, s.doubted_after, s.doubted_through,
                               (SELECT MAX(position) FROM waybill_cursor WHERE subscription_id = s.id), c.tenant, c.without_tenants
                        FROM waybill_installation i LEFT JOIN waybill_subscription s ON s.id = ? AND NOT s.paused
                        LEFT JOIN waybill_cursor c ON c.subscription_id = s.id AND c.first_bucket = ? AND NOT c.paused
                        WHERE i.id = 1""", watermarks.stored(watermark), lane.subscription(), lane.number())
                .one(
                        connection,
                        row -> new Standing(
                                row.getLong(1),
                                row.getLong(2),
                                row.getBoolean(3) ? LaneTenants.read(row, 7) : null,
                                row.getLong(4),
                                row.getLong(5),
                                row.getLong(6)));
    }

    /** Commits. It asks for the token, because a server that has taken over may have other events at these positions. */
    private Map<Long, StoredEvent> fetch(Connection connection, LaneRef lane, List<Long> positions, long token)
            throws SQLException {
        query("SET TRANSACTION ISOLATION LEVEL READ COMMITTED").execute(connection);
        List<StoredEvent> events = db.sql("""
                        SELECT l.position, ? FROM ? STRAIGHT_JOIN waybill_log l FORCE INDEX (PRIMARY) ON l.position = i.n
                        WHERE token = ?""", db.sql(Columns.EVENT), pending.at(lane.subscription(), positions), token)
                .all(connection, row -> Columns.event(row, row.getLong(1), 2));
        connection.commit();
        return events.stream().collect(toMap(StoredEvent::position, event -> event));
    }

    private List<Due> lockDue(Connection connection, LaneRef lane, Demand demand, Standing standing, Sql allowed)
            throws SQLException {
        return db.sql(
                        """
                        SELECT position, state = 'running' OR (position > ? AND position <= ? AND NOT uncertain),
                               state = 'running' AND uncertain
                        FROM waybill_pending FORCE INDEX (by_due)
                        WHERE subscription_id = ? AND due_at <= UTC_TIMESTAMP(6) AND ? AND ?
                          AND (? OR state <> 'running' OR NOT uncertain)
                        ORDER BY due_at LIMIT ? FOR UPDATE SKIP LOCKED""",
                        standing.doubtedAfter(),
                        standing.doubtedThrough(),
                        lane.subscription(),
                        allowed,
                        Sql.matches("type", lane.patterns()),
                        demand.suspect(),
                        demand.events())
                .all(connection, row -> new Due(row.getLong(1), row.getBoolean(2), row.getBoolean(3)));
    }

    /** Those that fit the demand's bytes, with at most one suspect. */
    private Map<Due, Details> choose(Connection connection, LaneRef lane, Demand demand, List<Due> due)
            throws SQLException {
        Map<Due, Details> chosen = new LinkedHashMap<>();
        if (due.isEmpty()) {
            return chosen;
        }
        Map<Long, Details> details = db
                .sql(
                        """
                        SELECT i.n, l.size, attempts, uncertain,
                               (SELECT 1 FROM waybill_claim
                                WHERE consumer = ? AND source = l.source AND event_id = l.event_id) IS NOT NULL,
                               TIMESTAMPDIFF(MICROSECOND, l.occurred_at, UTC_TIMESTAMP(6)) DIV 1000,
                               TIMESTAMPDIFF(MICROSECOND, outage_since, UTC_TIMESTAMP(6)),
                               l.sequenced_at < (SELECT bare_ids_until FROM waybill_subscription WHERE id = ?)
                        FROM ? STRAIGHT_JOIN waybill_log l FORCE INDEX (PRIMARY) ON l.position = i.n""",
                        Wants.consumer(lane.subscription()),
                        lane.subscription(),
                        pending.at(lane.subscription(), positions(due)))
                .all(
                        connection,
                        row -> new Details(
                                row.getLong(1),
                                row.getInt(2),
                                row.getInt(3),
                                row.getBoolean(4),
                                row.getBoolean(5),
                                Duration.ofMillis(row.getLong(6)),
                                Columns.micros(row, 7),
                                row.getBoolean(8)))
                .stream()
                .collect(toMap(Details::position, each -> each));
        long bytes = 0;
        boolean hasSuspect = false;
        for (Due row : due) {
            Details own = details.get(row.position());
            if (own == null) {
                throw new SQLException(
                        "A pending event is missing from the log. Restore it, or delete its pending row.");
            }
            if (bytes < demand.bytes() && !(row.suspect() && hasSuspect)) {
                chosen.put(row, own);
                bytes += own.size();
                hasSuspect |= row.suspect();
            }
        }
        return chosen;
    }

    /** Two statements, because a join gives no order to its assignments, and the old token is needed first. */
    private void count(Connection connection, LaneRef lane, Demand demand, Set<Due> chosen) throws SQLException {
        List<Long> takenOver = positions(chosen.stream().filter(Due::takenOver).toList());
        if (!takenOver.isEmpty()) {
            query(
                            "UPDATE ? SET uncertain = TRUE, displaced_token = COALESCE(token, displaced_token)",
                            pending.at(lane.subscription(), takenOver))
                    .execute(connection);
        }
        // The first release ends a lease early if its holder looks dead. It leaves those of holder 0 alone.
        query("""
                UPDATE ? SET state = 'running', attempts = attempts + 1, token = ?, holder = 0,
                    due_at = UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND""", pending.at(lane.subscription(), positions(chosen)), demand.token(), demand.length())
                .execute(connection);
    }

    private Leased outlook(Connection connection, LaneRef lane, Sql own, Watermark watermark) throws SQLException {
        Sql rows = db.sql(
                "waybill_pending FORCE INDEX (by_due) WHERE subscription_id = ? AND due_at IS NOT NULL AND ?",
                lane.subscription(),
                own);
        return query("""
                        SELECT TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), (SELECT due_at FROM ? AND ? ORDER BY due_at LIMIT 1)),
                               (SELECT due_at FROM ? ORDER BY due_at LIMIT 1) <= UTC_TIMESTAMP(6)""", rows, Sql.matches("type", lane.patterns()), rows).one(connection, row -> {
            Duration next = Columns.micros(row, 1);
            return new Leased(List.of(), next, (next == null || !next.isZero()) && row.getBoolean(2), watermark);
        });
    }

    private static Sql firstLane(LaneRef lane) {
        return Cursors.row(lane.subscription(), 0);
    }

    private static List<Long> positions(Collection<Due> rows) {
        return rows.stream().map(Due::position).toList();
    }
}
