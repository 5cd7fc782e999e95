package dev.waybill.internal.store.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Puts each key's queue back in order, after a replay or an added type has made older events owed. */
record KeyOrder(Namespace namespace, PendingRows pending) {

    /** The caller holds the subscription's lanes. */
    void restore(Connection connection, int subscription) throws SQLException {
        // These join their queues now, since a retry could empty a queue before the cursor got to them.
        pending.park(connection, subscription, owedBeforePending(connection, subscription), true);

        // A head that is not the oldest leaves its queue, which makes the oldest due, and joins it again.
        List<Long> heads = namespace.sql("""
                SELECT position FROM waybill_pending head FORCE INDEX (by_state)
                WHERE state IN ('due', 'failed') AND subscription_id = ? AND overtook AND NOT uncertain
                  AND (SELECT 1 FROM waybill_pending other FORCE INDEX (by_key)
                       WHERE other.subscription_id = head.subscription_id AND other.order_key = head.order_key
                         AND other.position < head.position LIMIT 1) IS NOT NULL
                FOR UPDATE""", subscription).numbers(connection);
        pending.release(connection, subscription, heads);
        pending.park(connection, subscription, heads, true);
    }

    private List<Long> owedBeforePending(Connection connection, int subscription) throws SQLException {
        Wants wants = Wants.of(namespace, connection, subscription);
        return namespace.sql("""
                SELECT l.position
                FROM (SELECT order_key, MAX(position) AS last_position FROM waybill_pending
                      WHERE subscription_id = ? AND order_key IS NOT NULL GROUP BY order_key) queued
                STRAIGHT_JOIN waybill_log l FORCE INDEX (by_key)
                  ON l.`key` = queued.order_key AND l.position < queued.last_position
                WHERE ? AND ?""", subscription, wants.ahead(), wants.owed()).numbers(connection);
    }
}
