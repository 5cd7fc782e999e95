package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** When each endpoint has its next turn, and which node is calling it. */
public record EndpointQueueStore(Dialect db) {

    /** An endpoint's queue row. The migration explains its columns. */
    public record Queue(
            long endpoint,
            @Nullable Instant dueAt,
            @Nullable Instant notBefore,
            @Nullable Instant nextSlot,
            long holder,
            @Nullable Instant heldUntil,
            @Nullable Instant failingSince,
            int failures,
            int revision) {}

    /**
     * What a turn begins with.
     *
     * @param endpoint null if it has been removed
     * @param paused whether its subscription is, or its tenant in that
     */
    public record Standing(Queue queue, @Nullable EndpointRow endpoint, boolean paused) {}

    /**
     * What a node could do.
     *
     * @param due the endpoints whose turn it is, those first that have waited longest
     * @param next when the first of the others is due
     * @param anyOwed whether any endpoint is owed something, also by another node
     */
    public record Outlook(
            Instant now, List<Long> due, @Nullable Instant next, boolean anyOwed, boolean anyFailingOwed) {}

    /** Makes the endpoints due now, unless they are. It waits for their locks, in the order of their ids. */
    public void makeDue(Connection connection, int subscription, SortedSet<Long> endpoints) throws SQLException {
        for (List<Long> some : Portions.of(List.copyOf(endpoints))) {
            Sql rows = Sql.join(", ", some, id -> db.sql("(?, ?, {now})", id, subscription));
            db.sql("""
                    INSERT INTO waybill_endpoint_queue (endpoint_id, subscription_id, due_at) VALUES ?
                    {upsert endpoint_id} due_at = LEAST(COALESCE(waybill_endpoint_queue.due_at, {now}), {now})""", rows).execute(connection);
        }
    }

    /** Ends the endpoints' backoff, and makes them due. It waits for their locks. */
    public void endBackoff(Connection connection, List<Long> endpoints) throws SQLException {
        rows().update(connection, endpoints, db.sql("due_at = {now}, not_before = NULL"));
    }

    /** Forgets the endpoint's failures, and keeps it from being called for a while. It waits for its lock. */
    public void beginAfresh(Connection connection, EndpointRow endpoint, Duration wait) throws SQLException {
        Sql fresh = db.sql(
                "due_at = {now}, not_before = NULL, next_slot = {now} + {interval ?}, failing_since = NULL, failing = 0, failures = 0, revision = ?",
                wait,
                endpoint.revision());
        rows().update(connection, List.of(endpoint.id()), fresh);
    }

    /** Finds up to so many sound endpoints that are due, and so many failing ones. */
    public Outlook look(Connection connection, int subscription, long node, Set<Long> except, int sound, int failing)
            throws SQLException {
        int[] room = {sound, failing};
        IntFunction<Sql> owed = line -> db.sql(
                "FROM waybill_endpoint_queue {index by_due} WHERE subscription_id = ? AND failing = ? AND due_at IS NOT NULL",
                subscription,
                line);
        Sql firsts = Sql.join(
                " UNION ALL ",
                List.of(0, 1),
                line -> db.sql(
                        """
                        (SELECT endpoint_id, due_at, failing ? AND (holder IN (0, ?) OR held_until <= {now}) AND ?
                         ORDER BY due_at LIMIT ?)""",
                        owed.apply(line),
                        node,
                        except.isEmpty() ? Sql.TRUE : Sql.of("endpoint_id NOT IN ?", Sql.list(except)),
                        room[line] == 0 ? 0 : room[line] + 1));
        Query query = db.sql("""
                SELECT {time {now}}, q.endpoint_id, {time q.due_at}, q.failing, EXISTS (SELECT 1 ?), EXISTS (SELECT 1 ?)
                FROM waybill_subscription s LEFT JOIN (?) q ON NOT s.paused
                WHERE s.id = ? ORDER BY q.due_at""", owed.apply(0), owed.apply(1), firsts, subscription);
        return query.read(connection, row -> {
            Instant now = Instant.EPOCH;
            Instant next = null;
            boolean anyOwed = false;
            boolean anyFailingOwed = false;
            List<Long> due = new ArrayList<>();
            while (row.next()) {
                now = Columns.instant(row, 1);
                anyFailingOwed = row.getBoolean(6);
                anyOwed = anyFailingOwed || row.getBoolean(5);
                Instant dueAt = Columns.optionalInstant(row, 3);
                if (dueAt != null && !dueAt.isAfter(now) && room[row.getInt(4)]-- > 0) {
                    due.add(row.getLong(2));
                } else if (next == null) {
                    next = dueAt;
                }
            }
            return new Outlook(now, due, next, anyOwed, anyFailingOwed);
        });
    }

    /** Leaves out those that another transaction has. */
    public List<Long> tryLock(Connection connection, Collection<Long> endpoints) throws SQLException {
        return rows().tryLock(connection, List.copyOf(endpoints));
    }

    /** By their endpoints' ids. It leaves out those that have no queue row. */
    public Map<Long, Standing> read(Connection connection, Collection<Long> endpoints) throws SQLException {
        Query query = db.sql("""
                SELECT q.endpoint_id, {time q.due_at}, {time q.not_before}, q.holder, {time q.held_until},
                       {time q.failing_since}, q.failures, q.revision, {time q.next_slot},
                       s.paused OR EXISTS (
                           SELECT 1 FROM waybill_cursor c WHERE c.subscription_id = s.id AND c.tenant = e.tenant AND c.paused),
                       ?
                FROM waybill_endpoint_queue q {index PRIMARY}
                {join} waybill_subscription s ON s.id = q.subscription_id
                LEFT JOIN waybill_endpoint e ON e.id = q.endpoint_id
                WHERE q.endpoint_id IN ?""", db.sql(EndpointRow.COLUMNS), Sql.list(endpoints));
        return query.map(
                connection,
                row -> row.getLong(1),
                row -> new Standing(
                        new Queue(
                                row.getLong(1),
                                Columns.optionalInstant(row, 2),
                                Columns.optionalInstant(row, 3),
                                Columns.optionalInstant(row, 9),
                                row.getLong(4),
                                Columns.optionalInstant(row, 5),
                                Columns.optionalInstant(row, 6),
                                row.getInt(7),
                                row.getInt(8)),
                        Columns.optionalLong(row, 11) == null ? null : EndpointRow.read(row, 11),
                        row.getBoolean(10)));
    }

    /** The caller holds their locks. An upsert is the one statement by which each row can get its own values. */
    public void save(Connection connection, int subscription, List<Queue> queues) throws SQLException {
        for (List<Queue> some : Portions.of(queues)) {
            Sql rows = Sql.join(
                    ", ",
                    some,
                    queue -> Sql.row(
                            queue.endpoint,
                            subscription,
                            queue.dueAt,
                            queue.notBefore,
                            queue.nextSlot,
                            queue.holder,
                            queue.heldUntil,
                            queue.failingSince,
                            queue.failingSince == null ? 0 : 1,
                            queue.failures,
                            queue.revision));
            db.sql("""
                    INSERT INTO waybill_endpoint_queue
                        (endpoint_id, subscription_id, due_at, not_before, next_slot, holder, held_until, failing_since,
                         failing, failures, revision)
                    VALUES ? {upsert endpoint_id}
                        due_at = {inserted due_at}, not_before = {inserted not_before}, next_slot = {inserted next_slot},
                        holder = {inserted holder}, held_until = {inserted held_until}, failing_since = {inserted failing_since},
                        failing = {inserted failing}, failures = {inserted failures}, revision = {inserted revision}""", rows).execute(connection);
        }
    }

    /** Commits. Removes so many rows of endpoints that are gone, and returns how many went. */
    public int prune(Connection connection, int limit) throws SQLException {
        Query orphans = db.sql("""
                SELECT endpoint_id FROM waybill_endpoint_queue q
                WHERE (SELECT 1 FROM waybill_endpoint WHERE id = q.endpoint_id) IS NULL ORDER BY endpoint_id LIMIT ?""", limit);
        return db.transaction(
                connection, () -> rows().delete(connection, tryLock(connection, orphans.numbers(connection))));
    }

    private NumberedRows rows() {
        return new NumberedRows(db, "waybill_endpoint_queue", "endpoint_id", Sql.TRUE);
    }
}
