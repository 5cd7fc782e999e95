package dev.waybill.internal.store;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An external listener's calls on all nodes. A tenant's that run are its live leases, and the empty name stands for no tenant.
 * The times of the next calls, and the nodes' shares of the total, are kept beside the accepted versions. Times are nanoseconds
 * since 1970.
 */
public record LimitStore(Dialect db) {

    /** An event that is due. */
    public record Due(long position, String tenant) {}

    /** How many calls a node may have under way, and until when. */
    public record Share(String node, int calls, long until) {

        private String key() {
            return node + " " + calls;
        }

        private static Share read(ResultSet row) throws SQLException {
            String[] key = Columns.text(row, 1).split(" ", 2);
            return new Share(key[0], Integer.parseInt(key[1]), row.getLong(2));
        }
    }

    /** Makes the nodes take turns until the transaction ends. Returns the database's time. */
    public long lock(Connection connection, int subscription) throws SQLException {
        db.sql("SELECT 1 FROM waybill_subscription WHERE id = ? {lock}", subscription)
                .execute(connection);
        Instant now = db.sql("SELECT {time {now}}").one(connection, row -> Columns.instant(row, 1));
        return Duration.between(Instant.EPOCH, now).toNanos();
    }

    /** The bound on a lease's length keeps the query off distant retries. */
    public Map<String, Integer> running(Connection connection, int subscription, Duration longestLease)
            throws SQLException {
        Query query = db.sql("""
                SELECT tenant, COUNT(*) FROM waybill_pending {index by_due}
                WHERE subscription_id = ? AND due_at > {now} AND due_at <= {now} + {interval ?} AND state = 'running'
                GROUP BY tenant""", subscription, longestLease);
        return query.map(connection, row -> Columns.text(row, 1), row -> row.getInt(2));
    }

    public Map<String, Long> nextCalls(Connection connection, int subscription) throws SQLException {
        return db.sql(
                        "SELECT {quoted key}, version FROM waybill_accepted_version WHERE consumer = ?",
                        consumer(subscription))
                .map(connection, row -> Columns.text(row, 1).substring(1), row -> row.getLong(2));
    }

    public void setNextCalls(Connection connection, int subscription, Map<String, Long> times) throws SQLException {
        Sql rows = Sql.join(
                ", ", times.entrySet(), each -> Sql.row(consumer(subscription), key(each.getKey()), each.getValue()));
        put(connection, rows);
    }

    public void forgetNextCalls(Connection connection, int subscription, List<String> tenants) throws SQLException {
        db.sql(
                        "DELETE FROM waybill_accepted_version WHERE consumer = ? AND {quoted key} IN ?",
                        consumer(subscription),
                        Sql.list(tenants.stream().map(LimitStore::key).toList()))
                .execute(connection);
    }

    public long nextCallOfAll(Connection connection, int subscription) throws SQLException {
        return db.sql(
                        "SELECT COALESCE(MAX(version), 0) FROM waybill_accepted_version WHERE consumer = ?",
                        totalRate(subscription))
                .number(connection);
    }

    public void setNextCallOfAll(Connection connection, int subscription, long time) throws SQLException {
        put(connection, Sql.row(totalRate(subscription), "all", time));
    }

    public List<Share> shares(Connection connection, int subscription) throws SQLException {
        return db.sql(
                        "SELECT {quoted key}, version FROM waybill_accepted_version WHERE consumer = ?",
                        totalCalls(subscription))
                .all(connection, Share::read);
    }

    public void addShare(Connection connection, int subscription, Share share) throws SQLException {
        put(connection, Sql.row(totalCalls(subscription), share.key(), share.until()));
    }

    public void removeShare(Connection connection, int subscription, Share share) throws SQLException {
        db.sql(
                        "DELETE FROM waybill_accepted_version WHERE consumer = ? AND {quoted key} = ?",
                        totalCalls(subscription),
                        share.key())
                .execute(connection);
    }

    /** A lane's first due events, but for these tenants' and these positions. */
    public List<Due> due(
            Connection connection, LaneRef lane, Collection<String> notOf, Collection<Long> notAt, int limit)
            throws SQLException {
        Query query = db.sql(
                """
                SELECT position, tenant FROM waybill_pending l {index by_due}
                WHERE subscription_id = ? AND due_at <= {now} AND ? AND ? AND ? AND ? ORDER BY due_at LIMIT ?""",
                lane.subscription(),
                Cursors.one(db, connection, lane).map(Cursors.Lane::ownsPending).orElse(Sql.FALSE),
                Sql.matches("type", lane.patterns()),
                notOf.isEmpty() ? Sql.TRUE : Sql.of("tenant NOT IN ?", Sql.list(notOf)),
                notAt.isEmpty() ? Sql.TRUE : Sql.of("position NOT IN ?", Sql.list(notAt)),
                limit);
        return query.all(connection, row -> new Due(row.getLong(1), Columns.text(row, 2)));
    }

    /** Commits. Whose the shared lane's first thousand due events are. */
    public Map<String, Integer> sampleDue(Connection connection, LaneRef shared) throws SQLException {
        List<Due> due = db.transaction(connection, () -> due(connection, shared, List.of(), List.of(), 1000));
        return due.stream().collect(Collectors.toMap(Due::tenant, each -> 1, Integer::sum));
    }

    private void put(Connection connection, Sql rows) throws SQLException {
        db.sql("""
                INSERT INTO waybill_accepted_version (consumer, {quoted key}, version) VALUES ?
                {upsert consumer, key} version = {inserted version}""", rows).execute(connection);
    }

    /** All that a subscription's limits are kept under. No guard's name has a tab. */
    static List<String> consumers(int subscription) {
        return List.of(consumer(subscription), totalRate(subscription), totalCalls(subscription));
    }

    private static String totalRate(int subscription) {
        return "total rate\t" + subscription;
    }

    private static String totalCalls(int subscription) {
        return "total calls\t" + subscription;
    }

    private static String consumer(int subscription) {
        return "rate\t" + subscription;
    }

    /** Marked like any key, so that it goes with its tenant. */
    private static String key(String tenant) {
        return Names.TENANT_MARK + tenant;
    }
}
