package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.RepairStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

record MySqlRepairs(Namespace namespace, Transactions transactions, PendingRows pending) implements RepairStore {
    @Override
    public long recordAction(
            Connection connection, String actor, String action, int subscription, String detail, String reason)
            throws SQLException {
        namespace.sql("""
                INSERT INTO waybill_action (done_at, actor, action, detail, reason, subscription)
                SELECT UTC_TIMESTAMP(6), ?, ?, ?, ?, name FROM waybill_subscription WHERE id = ?""", actor, action, detail, reason, subscription).execute(connection);
        return Sql.of("SELECT LAST_INSERT_ID()").number(connection);
    }

    @Override
    public void setPaused(Connection connection, int subscription, boolean paused) throws SQLException {
        if (!paused) {
            // Time spent paused is not time without progress. And a person has now seen to what was left unsettled.
            namespace.sql("""
                    UPDATE waybill_cursor SET moved_at = UTC_TIMESTAMP(6), unsettled = NULL WHERE subscription_id = ?""", subscription).execute(connection);
        }
        namespace
                .sql("UPDATE waybill_subscription SET paused = ? WHERE id = ?", paused, subscription)
                .execute(connection);
    }

    @Override
    public long doubt(Connection connection, int subscription) throws SQLException {
        long through = namespace.sql("""
                SELECT GREATEST(pruned_through, COALESCE((SELECT MAX(position) FROM waybill_log), 0))
                       + (SELECT COUNT(*) FROM waybill_outbox)
                FROM waybill_installation WHERE id = 1""").number(connection);
        namespace
                .sql(
                        "UPDATE waybill_subscription SET doubted_after = 0, doubted_through = ? WHERE id = ?",
                        through,
                        subscription)
                .execute(connection);
        return through;
    }

    @Override
    public boolean othersDependOn(Connection connection, int subscription, String pattern) throws SQLException {
        Wants wants = Wants.of(namespace, connection, subscription);
        Wants others = wants.only(text -> !text.equals(pattern));
        return namespace
                .sql(
                        """
                        SELECT 1 FROM waybill_log l FORCE INDEX (PRIMARY)
                        WHERE l.position > ? AND l.position <= ? AND ? AND ? AND NOT ? AND ? LIMIT 1""",
                        cursors(connection, subscription, "MIN"),
                        wants.plainAfter(),
                        wants.only(pattern::equals).event(),
                        others.type(),
                        others.event(),
                        wants.ahead())
                .findsAny(connection);
    }

    @Override
    public boolean hasLiveLease(Connection connection, int subscription) throws SQLException {
        return namespace.sql("""
                SELECT 1 FROM waybill_pending
                WHERE state = 'running' AND subscription_id = ? AND due_at > UTC_TIMESTAMP(6) LIMIT 1""", subscription).findsAny(connection);
    }

    @Override
    public List<Long> removePattern(Connection connection, int subscription, String pattern) throws SQLException {
        namespace
                .sql(
                        "DELETE FROM waybill_subscription_type WHERE subscription_id = ? AND pattern = ?",
                        subscription,
                        pattern)
                .execute(connection);
        Sql wanted = Columns.matches(
                "type", Wants.of(namespace, connection, subscription).texts());
        return namespace
                .sql("SELECT position FROM waybill_pending WHERE subscription_id = ? AND NOT ?", subscription, wanted)
                .numbers(connection);
    }

    @Override
    public void remove(Connection connection, int subscription) throws SQLException {
        for (List<Long> portion : Lists.portions(pendingFrom(connection, subscription, 0))) {
            namespace
                    .sql("DELETE waybill_pending FROM ?", pending.at(subscription, portion))
                    .execute(connection);
        }
        for (String delete : List.of(
                "DELETE FROM waybill_cursor WHERE subscription_id = ?",
                "DELETE FROM waybill_lock WHERE name LIKE CONCAT(?, '/%')",
                "DELETE FROM waybill_subscription_type WHERE subscription_id = ?",
                "DELETE FROM waybill_subscription_name WHERE subscription_id = ?",
                "DELETE FROM waybill_subscription WHERE id = ?")) {
            namespace.sql(delete, subscription).execute(connection);
        }
    }

    @Override
    public void setRetention(Connection connection, Duration log, Duration claims) throws SQLException {
        namespace.sql("""
                UPDATE waybill_installation SET log_retention_ms = ?, claim_retention_ms = ? WHERE id = 1""", log.toMillis(), claims.toMillis()).execute(connection);
    }

    @Override
    public long furthest(Connection connection, int subscription) throws SQLException {
        return cursors(connection, subscription, "MAX");
    }

    @Override
    public long replayedThrough(Connection connection, int subscription) throws SQLException {
        return namespace
                .sql("SELECT replayed_through FROM waybill_subscription WHERE id = ?", subscription)
                .number(connection);
    }

    @Override
    public void rewind(Connection connection, int subscription, long from) throws SQLException {
        namespace.sql("""
                UPDATE waybill_subscription SET replayed_through = GREATEST(replayed_through, ?) WHERE id = ?""", furthest(connection, subscription), subscription).execute(connection);
        namespace.sql("""
                UPDATE waybill_subscription_type SET after_position = ? WHERE subscription_id = ? AND after_position >= ?""", from - 1, subscription, from).execute(connection);
        namespace.sql("""
                UPDATE waybill_cursor SET position = ?, moved_at = UTC_TIMESTAMP(6)
                WHERE subscription_id = ? AND position >= ?""", from - 1, subscription, from).execute(connection);
    }

    @Override
    public void removePending(Connection connection, int subscription, long from) throws SQLException {
        pending.release(connection, subscription, pendingFrom(connection, subscription, from));
    }

    @Override
    public void forgetFrom(Connection connection, int subscription, long from) throws SQLException {
        namespace.sql("""
                DELETE waybill_claim FROM waybill_log l FORCE INDEX (PRIMARY) STRAIGHT_JOIN waybill_claim FORCE INDEX (PRIMARY)
                  ON consumer = ? AND waybill_claim.source = l.source AND waybill_claim.event_id = l.event_id
                WHERE l.position >= ?""", Claims.consumer(subscription), from).execute(connection);
        namespace
                .sql("DELETE FROM waybill_dropped WHERE position >= ? AND subscription_id = ?", from, subscription)
                .execute(connection);
    }

    @Override
    public boolean forgetKey(Connection connection, String key) throws SQLException {
        Sql delete = namespace.sql("DELETE FROM waybill_key WHERE `key` = ? AND version > 0", key);
        return transactions.run(connection, () -> delete.execute(connection) == 1);
    }

    private long cursors(Connection connection, int subscription, String aggregate) throws SQLException {
        return namespace
                .sql(
                        "SELECT ?(position) FROM waybill_cursor WHERE subscription_id = ?",
                        Sql.of(aggregate),
                        subscription)
                .number(connection);
    }

    private List<Long> pendingFrom(Connection connection, int subscription, long from) throws SQLException {
        return namespace
                .sql(
                        "SELECT position FROM waybill_pending WHERE subscription_id = ? AND position >= ?",
                        subscription,
                        from)
                .numbers(connection);
    }
}
