package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.PresenceStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Advisory locks. Those who only look take them shared, so that they do not mistake each other for the owner. */
final class PostgresPresence implements PresenceStore {

    private static final int LOCK_CLASS = 1463966004;

    private final Sql serverRun;
    private final Sql enter;
    private final Sql holds;
    private final Sql leave;
    private final Sql holders;
    private final Sql endLeases;

    PostgresPresence(Namespace namespace) {
        // Recovery from a backend's crash keeps the postmaster, and resets the statistics.
        serverRun = namespace.transaction("""
                SELECT concat(extract(epoch FROM pg_postmaster_start_time()), ' ', extract(epoch FROM stats_reset))
                FROM pg_stat_bgwriter""");
        // It is taken twice, so that giving one back shows whether it is held. pg_locks is too costly to ask often.
        enter = both(namespace, "pg_try_advisory_lock", "pg_try_advisory_lock");
        holds = both(namespace, "pg_advisory_unlock", "pg_try_advisory_lock");
        leave = both(namespace, "pg_advisory_unlock", "pg_advisory_unlock");
        holders = namespace.transaction("SELECT * FROM waybill_holders(?, ?, ?)");
        endLeases = namespace.transaction("""
                UPDATE waybill_pending SET due_at = clock_timestamp(), holder = 0
                WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM waybill_pending
                    WHERE subscription_id = ? AND due_at > statement_timestamp() AND state = 'running' AND holder = ?
                      AND (SELECT pg_try_advisory_xact_lock_shared(?, ?))
                    FOR NO KEY UPDATE SKIP LOCKED))""");
    }

    @Override
    public int serverRun(Connection connection) throws SQLException {
        return serverRun.one(connection, row -> row.getString(1)).hashCode();
    }

    @Override
    public boolean enter(Connection connection, int node) throws SQLException {
        return enter.isTrue(connection, LOCK_CLASS, node);
    }

    @Override
    public boolean holds(Connection connection, int node) throws SQLException {
        return holds.isTrue(connection, LOCK_CLASS, node);
    }

    @Override
    public void leave(Connection connection, int node) throws SQLException {
        leave.execute(connection, LOCK_CLASS, node);
    }

    @Override
    public List<Sighting> holders(Connection connection, int subscription, Duration lease) throws SQLException {
        return holders.all(
                connection,
                row -> new Sighting(Holder.of(row.getLong(1)), row.getBoolean(2)),
                subscription,
                lease.toMillis(),
                LOCK_CLASS);
    }

    @Override
    public void endLeases(Connection connection, int subscription, Holder holder) throws SQLException {
        endLeases.execute(connection, subscription, holder.column(), LOCK_CLASS, holder.node());
    }

    /** Calls the second function on a lock if the first returns true. */
    private static Sql both(Namespace namespace, String first, String second) {
        return namespace.transaction("SELECT CASE WHEN %s(c, n) THEN %s(c, n) ELSE false END".formatted(first, second)
                + " FROM (VALUES (?::integer, ?::integer)) l (c, n)");
    }
}
