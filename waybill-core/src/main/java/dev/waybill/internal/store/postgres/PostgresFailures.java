package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.FailureStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

final class PostgresFailures implements FailureStore {

    private final Namespace namespace;

    PostgresFailures(Namespace namespace) {
        this.namespace = namespace;
    }

    @Override
    public List<Failure> list(Connection connection, int subscription, int limit) throws SQLException {
        return namespace
                .transaction("""
                SELECT p.position, p.attempts, p.error, p.failed_at,
                       l.event_id, l.source, l.type, l.key, l.key_version, l.occurred_at,
                       l.content_type, l.headers, l.payload
                FROM waybill_pending p JOIN waybill_log l USING (position)
                WHERE p.subscription_id = ? AND p.state = 'failed' ORDER BY p.position LIMIT ?""")
                .all(
                        connection,
                        row -> new Failure(
                                Columns.event(row, row.getLong(1), 5),
                                row.getInt(2),
                                row.getString(3),
                                Columns.instant(row, 4)),
                        subscription,
                        limit);
    }

    @Override
    public boolean retry(Connection connection, int subscription, long position, String actor) throws SQLException {
        return namespace.transaction("""
                WITH retried AS (
                    UPDATE waybill_pending SET state = 'due', attempts = 0, due_at = clock_timestamp(), failed_at = NULL
                    WHERE subscription_id = ? AND position = ? AND state = 'failed'
                    RETURNING subscription_id, position
                )
                INSERT INTO waybill_action (actor, action, subscription, detail)
                SELECT ?, 'retry', s.name, 'position ' || r.position
                FROM retried r JOIN waybill_subscription s ON s.id = r.subscription_id
                RETURNING true""").isTrue(connection, subscription, position, actor);
    }

    @Override
    public boolean skip(Connection connection, int subscription, long position, String actor, String reason)
            throws SQLException {
        return namespace
                .transaction("""
                UPDATE waybill_cursor c SET stamp = c.stamp + 1 FROM waybill_pending p
                WHERE p.subscription_id = ? AND p.position = ? AND c.subscription_id = p.subscription_id
                  AND p.bucket BETWEEN c.first_bucket AND c.last_bucket;
                WITH skipped AS (
                    SELECT * FROM waybill_pending WHERE subscription_id = ? AND position = ? AND state = 'failed'
                    FOR UPDATE
                ), action AS (
                    INSERT INTO waybill_action (actor, action, subscription, detail, reason)
                    SELECT ?, 'skip', s.name, 'position ' || k.position, ?
                    FROM skipped k JOIN waybill_subscription s ON s.id = k.subscription_id
                    RETURNING id
                ), recorded AS (
                    INSERT INTO waybill_dropped (position, subscription_id, outcome, action_id, source, event_id, error)
                    SELECT k.position, k.subscription_id, 'skipped', a.id, l.source, l.event_id, k.error
                    FROM skipped k JOIN waybill_log l USING (position), action a
                    RETURNING subscription_id, position
                )
                SELECT true, waybill_release(subscription_id, ARRAY[position]) FROM recorded""")
                .isTrue(connection, subscription, position, subscription, position, actor, reason);
    }
}
