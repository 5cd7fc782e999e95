package dev.waybill.internal.store.mysql;

import static java.util.stream.Collectors.toMap;

import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LeaseStore;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operator may hold the lane for long, so the wait for it is bounded: the caller has leases to renew. */
record MySqlLeases(Namespace namespace, Transactions transactions, Pages pages, PendingRows pending, Claims claims)
        implements LeaseStore {
    private static final int LANE_WAIT_SECONDS = 1;
    private static final int MAX_TAKEN_IN = 500;
    private static final int MAX_SCANNED = 20_000;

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
    public void limitBareIds(Connection connection, int subscription) throws SQLException {
        Sql limit = namespace.sql("""
                UPDATE waybill_subscription
                SET bare_ids_until = CASE
                    WHEN attended_until > UTC_TIMESTAMP(6) THEN UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND
                    WHEN attended_until IS NOT NULL THEN UTC_TIMESTAMP(6) ELSE TIMESTAMP '1970-01-01 00:00:00' END
                WHERE id = ? AND bare_ids_until IS NULL""", LONGEST_DEPLOY, subscription);
        transactions.run(connection, () -> limit.execute(connection));
    }

    @Override
    public boolean takeIn(Connection connection, LaneRef lane) throws SQLException {
        int subscription = lane.subscription();
        return transactions.run(connection, Transactions.SILENCE_SECONDS, LANE_WAIT_SECONDS, () -> {
            List<Long> cursor = namespace
                    .sql("SELECT position FROM waybill_cursor WHERE ? FOR UPDATE", cursor(lane))
                    .numbers(connection);
            long head = MySqlLog.head(namespace, connection);
            if (cursor.isEmpty()
                    || cursor.get(0) >= head
                    || doubtedThrough(connection, lane).isEmpty()) {
                return false;
            }
            long scanned = Math.min(head, cursor.get(0) + MAX_SCANNED);
            List<Long> positions = namespace
                    .sql(
                            """
                    SELECT l.position FROM waybill_log l FORCE INDEX (PRIMARY)
                    WHERE l.position > ? AND l.position <= ? AND ? ORDER BY l.position LIMIT ?""",
                            cursor.get(0),
                            scanned,
                            Wants.of(namespace, connection, subscription).owed(),
                            MAX_TAKEN_IN)
                    .numbers(connection);
            long through = positions.size() == MAX_TAKEN_IN ? positions.get(MAX_TAKEN_IN - 1) : scanned;
            pending.park(connection, subscription, positions, lane.ordered());
            namespace
                    .sql("UPDATE waybill_cursor SET position = ?, stamp = stamp + 1 WHERE ?", through, cursor(lane))
                    .execute(connection);
            return through < head;
        });
    }

    /** Payloads are fetched after the commit, so that a client that does not read them holds no lock. */
    @Override
    public Leased lease(Connection connection, LaneRef lane, Demand demand) throws SQLException {
        Map<Due, Details> chosen = new LinkedHashMap<>();
        Leased outlook = transactions.run(connection, () -> {
            Optional<Long> doubted = doubtedThrough(connection, lane);
            if (doubted.isEmpty()) {
                return new Leased(List.of(), null, false);
            }
            chosen.putAll(choose(connection, lane, demand, lockDue(connection, lane, demand, doubted.get())));
            count(connection, lane, demand, chosen.keySet());
            return outlook(connection, lane);
        });
        if (chosen.isEmpty()) {
            return outlook;
        }
        Map<Long, StoredEvent> events = pages.events(connection, positions(chosen.keySet()));
        List<Lease> leases = new ArrayList<>();
        chosen.forEach((due, details) -> {
            // It is gone only if an earlier attempt's confirmation has come in since.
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
        return new Leased(leases, outlook.nextDueIn(), outlook.dueForOthers());
    }

    /** An uncertain one stays 'running', so that its next lease is a takeover, as this one may have been. */
    @Override
    public void undoLease(Connection connection, LaneRef lane, long token) throws SQLException {
        transactions.run(connection, () -> {
            List<Long> leased = namespace.sql("""
                    SELECT position FROM waybill_pending FORCE INDEX (by_state)
                    WHERE state = 'running' AND subscription_id = ? AND token = ?""", lane.subscription(), token).numbers(connection);
            return Sql.of("""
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
        return transactions.run(connection, () -> {
            List<Long> held = Sql.of("SELECT i.n, token FROM ? WHERE token IS NOT NULL FOR UPDATE SKIP LOCKED", rows)
                    .all(connection, row -> new Attempt(row.getLong(1), row.getLong(2)))
                    .stream()
                    .filter(own::contains)
                    .map(Attempt::event)
                    .toList();
            Sql.of(
                            "UPDATE ? SET due_at = UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND",
                            pending.at(lane.subscription(), held),
                            lease)
                    .execute(connection);
            return held.size();
        });
    }

    @Override
    public void end(Connection connection, LaneRef lane, List<Ending> endings) throws SQLException {
        transactions.run(connection, Transactions.SILENCE_SECONDS, LANE_WAIT_SECONDS, () -> {
            namespace
                    .sql(
                            "UPDATE waybill_cursor SET stamp = stamp + 1, moved_at = UTC_TIMESTAMP(6) WHERE ?",
                            cursor(lane))
                    .execute(connection);
            new LeaseEndings(namespace, pending, claims).record(connection, lane.subscription(), endings);
            return true;
        });
    }

    /** Nothing if the subscription is paused or gone. */
    private Optional<Long> doubtedThrough(Connection connection, LaneRef lane) throws SQLException {
        return namespace
                .sql(
                        "SELECT doubted_through FROM waybill_subscription WHERE id = ? AND NOT paused",
                        lane.subscription())
                .first(connection, row -> row.getLong(1));
    }

    private List<Due> lockDue(Connection connection, LaneRef lane, Demand demand, long doubted) throws SQLException {
        return namespace
                .sql(
                        """
                        SELECT position, state = 'running' OR (position <= ? AND NOT uncertain), state = 'running' AND uncertain
                        FROM waybill_pending FORCE INDEX (by_due)
                        WHERE subscription_id = ? AND due_at <= UTC_TIMESTAMP(6) AND ?
                          AND (? OR state <> 'running' OR NOT uncertain)
                        ORDER BY due_at LIMIT ? FOR UPDATE SKIP LOCKED""",
                        doubted,
                        lane.subscription(),
                        Columns.matches("type", lane.patterns()),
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
        Map<Long, Details> details = namespace
                .sql(
                        """
                        SELECT i.n, l.size, attempts, uncertain,
                               (SELECT 1 FROM waybill_claim
                                WHERE consumer = ? AND source = l.source AND event_id = l.event_id) IS NOT NULL,
                               TIMESTAMPDIFF(MICROSECOND, l.occurred_at, UTC_TIMESTAMP(6)) DIV 1000,
                               TIMESTAMPDIFF(MICROSECOND, outage_since, UTC_TIMESTAMP(6)),
                               l.sequenced_at < (SELECT bare_ids_until FROM waybill_subscription WHERE id = ?)
                        FROM ? STRAIGHT_JOIN waybill_log l FORCE INDEX (PRIMARY) ON l.position = i.n""",
                        Claims.consumer(lane.subscription()),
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
                                Columns.delay(row, 7),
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
            Sql.of(
                            "UPDATE ? SET uncertain = TRUE, displaced_token = COALESCE(token, displaced_token)",
                            pending.at(lane.subscription(), takenOver))
                    .execute(connection);
        }
        if (!chosen.isEmpty()) {
            // The first release ends a lease early if its holder looks dead. It leaves those of holder 0 alone.
            Sql.of("""
                    UPDATE ? SET state = 'running', attempts = attempts + 1, token = ?, holder = 0,
                        due_at = UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND""", pending.at(lane.subscription(), positions(chosen)), demand.token(), demand.length())
                    .execute(connection);
        }
    }

    private Leased outlook(Connection connection, LaneRef lane) throws SQLException {
        return namespace
                .sql("""
                        SELECT TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), (
                                   SELECT due_at FROM waybill_pending FORCE INDEX (by_due)
                                   WHERE subscription_id = ? AND due_at IS NOT NULL AND ? ORDER BY due_at LIMIT 1)),
                               (SELECT MIN(due_at) FROM waybill_pending WHERE subscription_id = ?) <= UTC_TIMESTAMP(6)""", lane.subscription(), Columns.matches("type", lane.patterns()), lane.subscription())
                .one(connection, row -> {
                    Duration next = Columns.delay(row, 1);
                    return new Leased(List.of(), next, (next == null || !next.isZero()) && row.getBoolean(2));
                });
    }

    private static Sql cursor(LaneRef lane) {
        return Sql.of("subscription_id = ? AND first_bucket = 0", lane.subscription());
    }

    private static List<Long> positions(Collection<Due> rows) {
        return rows.stream().map(Due::position).toList();
    }
}
