package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.RetryStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

record MySqlRetries(Namespace namespace, Transactions transactions, PendingRows pending) implements RetryStore {

    /** The rows are found without locks, since a locking read would take every row that it passes. */
    @Override
    public int release(Connection connection, int subscription, Duration delay) throws SQLException {
        Sql soon = Sql.of("UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND", delay);
        Sql marked = Sql.of(
                "due_at > ? AND state = 'due' AND outage_since IS NOT NULL AND outage_inferred AND attempts > 0", soon);
        return transactions.run(connection, () -> {
            List<Long> found =
                    namespace.sql("""
                    SELECT position FROM waybill_pending FORCE INDEX (by_due)
                    WHERE subscription_id = ? AND ? ORDER BY due_at LIMIT ?""", subscription, marked, RELEASED_AT_ONCE).numbers(connection);
            List<Long> locked = lock(connection, subscription, found, marked);
            if (!locked.isEmpty()) {
                Sql.of(
                                "UPDATE ? SET due_at = ?, outage_since = NULL, attempts = GREATEST(1, attempts - 1)",
                                pending.at(subscription, locked),
                                soon)
                        .execute(connection);
            }
            return locked.size();
        });
    }

    @Override
    public void moveNewestToFront(Connection connection, int subscription, boolean failedBefore) throws SQLException {
        Sql due = Sql.of("due_at <= UTC_TIMESTAMP(6) AND state = 'due' AND (error IS NOT NULL) = ?", failedBefore);
        transactions.run(connection, () -> {
            List<Long> newest = namespace.sql("""
                    SELECT position FROM waybill_pending FORCE INDEX (by_due)
                    WHERE subscription_id = ? AND ? ORDER BY due_at DESC, position DESC LIMIT 1""", subscription, due).numbers(connection);
            if (lock(connection, subscription, newest, due).isEmpty()) {
                return 0;
            }
            Instant first = namespace
                    .sql(
                            "SELECT ? FROM waybill_pending WHERE subscription_id = ?",
                            Columns.micros("MIN(due_at)"),
                            subscription)
                    .one(connection, row -> Columns.instant(row, 1));
            return namespace
                    .sql(
                            "UPDATE waybill_pending SET due_at = ? WHERE position = ? AND subscription_id = ?",
                            first.minusNanos(1000),
                            newest.get(0),
                            subscription)
                    .execute(connection);
        });
    }

    @Override
    public int countUnfinished(Connection connection, int subscription, Attempt current, int number)
            throws SQLException {
        Sql row = row(subscription, current);
        return transactions.run(connection, () -> {
            namespace.sql("""
                    UPDATE waybill_pending
                    SET unfinished_in_a_row = CASE ? - last_unfinished WHEN 0 THEN unfinished_in_a_row
                                                                       WHEN 1 THEN unfinished_in_a_row + 1 ELSE 1 END,
                        last_unfinished = ?
                    WHERE ?""", number, number, row).execute(connection);
            return namespace
                    .sql("SELECT unfinished_in_a_row FROM waybill_pending WHERE ?", row)
                    .first(connection, found -> found.getInt(1))
                    .orElse(0);
        });
    }

    /** Those that still meet the condition, and that no other transaction has. */
    private List<Long> lock(Connection connection, int subscription, List<Long> positions, Sql condition)
            throws SQLException {
        return positions.isEmpty()
                ? positions
                : Sql.of(
                                "SELECT i.n FROM ? WHERE ? FOR UPDATE SKIP LOCKED",
                                pending.at(subscription, positions),
                                condition)
                        .numbers(connection);
    }

    private static Sql row(int subscription, Attempt attempt) {
        return Sql.of(
                "position = ? AND subscription_id = ? AND token = ?", attempt.event(), subscription, attempt.token());
    }
}
