package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.RepairStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** These run rarely, so each statement stands where it is used. */
final class PostgresRepairs implements RepairStore {

    private final Namespace namespace;

    PostgresRepairs(Namespace namespace) {
        this.namespace = namespace;
    }

    @Override
    public long recordAction(
            Connection connection, String actor, String action, int subscription, String detail, String reason)
            throws SQLException {
        return namespace.sql("""
                INSERT INTO waybill_action (actor, action, detail, reason, subscription)
                SELECT ?, ?, ?, ?, name FROM waybill_subscription WHERE id = ? RETURNING id""").one(connection, row -> row.getLong(1), actor, action, detail, reason, subscription);
    }

    @Override
    public void setPaused(Connection connection, int subscription, boolean paused) throws SQLException {
        // Time spent paused is not time without progress.
        namespace
                .sql("UPDATE waybill_cursor SET moved_at = clock_timestamp() WHERE subscription_id = ? AND NOT ?")
                .execute(connection, subscription, paused);
        namespace
                .sql("UPDATE waybill_subscription SET paused = ? WHERE id = ?")
                .execute(connection, paused, subscription);
    }

    @Override
    public long doubt(Connection connection, int subscription) throws SQLException {
        return namespace.sql("""
                UPDATE waybill_subscription SET doubted_after = 0,
                    doubted_through = waybill_head() + (SELECT count(*) FROM waybill_outbox)
                WHERE id = ? RETURNING doubted_through""").one(connection, row -> row.getLong(1), subscription);
    }

    @Override
    public boolean othersDependOn(Connection connection, int subscription, String pattern) throws SQLException {
        return namespace.sql("""
                SELECT true FROM waybill_subscription_type gone
                JOIN waybill_cursor c USING (subscription_id)
                CROSS JOIN LATERAL waybill_filter(c.subscription_id) f
                CROSS JOIN LATERAL waybill_ahead(c, ARRAY[gone.like_pattern], f.incoming, 0, f.plain_after) l
                WHERE gone.subscription_id = ? AND gone.pattern = ?
                  AND (l.position > gone.after_position OR l.occurred_at >= gone.history_from)
                  AND NOT (SELECT bool_or((l.position > t.after_position OR l.occurred_at >= t.history_from) IS TRUE)
                           FROM waybill_subscription_type t
                           WHERE t.subscription_id = gone.subscription_id AND t.pattern <> gone.pattern
                             AND l.type LIKE t.like_pattern)
                LIMIT 1""").isTrue(connection, subscription, pattern);
    }

    @Override
    public boolean hasLiveLease(Connection connection, int subscription) throws SQLException {
        return namespace.sql("""
                SELECT true FROM waybill_pending
                WHERE subscription_id = ? AND due_at > clock_timestamp() AND state = 'running' LIMIT 1""").isTrue(connection, subscription);
    }

    @Override
    public List<Long> removePattern(Connection connection, int subscription, String pattern) throws SQLException {
        return namespace
                .sql("""
                DELETE FROM waybill_subscription_type WHERE subscription_id = ? AND pattern = ?;
                SELECT p.position FROM waybill_pending p, waybill_filter(?) f
                WHERE p.subscription_id = ? AND NOT p.type LIKE ANY (f.patterns)""")
                .all(connection, row -> row.getLong(1), subscription, pattern, subscription, subscription);
    }

    @Override
    public void remove(Connection connection, int subscription) throws SQLException {
        namespace.sql("""
                DELETE FROM waybill_pending WHERE subscription_id = ?;
                DELETE FROM waybill_subscription WHERE id = ?;
                UPDATE waybill_installation SET last_removed_id = greatest(last_removed_id, ?)""").execute(connection, subscription, subscription, subscription);
    }

    @Override
    public void setRetention(Connection connection, Duration log, Duration claims) throws SQLException {
        namespace.sql("""
                UPDATE waybill_installation SET log_retention = ? * interval '1 ms', claim_retention = ? * interval '1 ms'""").execute(connection, log.toMillis(), claims.toMillis());
    }

    @Override
    public long furthest(Connection connection, int subscription) throws SQLException {
        return namespace
                .sql("SELECT max(position) FROM waybill_cursor WHERE subscription_id = ?")
                .one(connection, row -> row.getLong(1), subscription);
    }

    @Override
    public long replayedThrough(Connection connection, int subscription) throws SQLException {
        return namespace
                .sql("SELECT replayed_through FROM waybill_subscription WHERE id = ?")
                .one(connection, row -> row.getLong(1), subscription);
    }

    @Override
    public void rewind(Connection connection, int subscription, long from) throws SQLException {
        namespace.sql("""
                WITH given AS (SELECT ?::integer AS id, ?::bigint - 1 AS position), marked AS (
                    UPDATE waybill_subscription s SET replayed_through = greatest(
                        replayed_through, (SELECT max(position) FROM waybill_cursor WHERE subscription_id = s.id))
                    FROM given g WHERE s.id = g.id
                ), widened AS (
                    UPDATE waybill_subscription_type t SET after_position = g.position
                    FROM given g WHERE t.subscription_id = g.id AND t.after_position > g.position
                )
                UPDATE waybill_cursor c SET position = g.position, moved_at = clock_timestamp()
                FROM given g WHERE c.subscription_id = g.id AND c.position > g.position""").execute(connection, subscription, from);
    }

    @Override
    public void removePending(Connection connection, int subscription, long from) throws SQLException {
        namespace.sql("""
                SELECT waybill_release(?, ARRAY(
                    SELECT position FROM waybill_pending WHERE subscription_id = ? AND position >= ?))""").execute(connection, subscription, subscription, from);
    }

    @Override
    public void forgetFrom(Connection connection, int subscription, long from) throws SQLException {
        namespace.sql("""
                WITH given AS (SELECT ?::integer AS id, ?::bigint AS position), unclaimed AS (
                    DELETE FROM waybill_claim c USING given g, waybill_log l
                    WHERE c.consumer = 'listener:' || g.id AND c.source = l.source AND c.event_id = l.event_id
                      AND l.position >= g.position
                )
                DELETE FROM waybill_dropped d USING given g WHERE d.subscription_id = g.id AND d.position >= g.position""").execute(connection, subscription, from);
    }

    @Override
    public boolean forgetKey(Connection connection, String key) throws SQLException {
        return namespace
                .transaction("DELETE FROM waybill_key WHERE key = ? RETURNING true")
                .isTrue(connection, key);
    }
}
