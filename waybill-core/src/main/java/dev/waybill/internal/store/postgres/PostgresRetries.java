package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.RetryStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

final class PostgresRetries implements RetryStore {

    private final Sql release;
    private final Sql moveNewestToFront;
    private final Sql countUnfinished;

    PostgresRetries(Namespace namespace) {
        release = namespace.transaction("""
                WITH released AS (
                    UPDATE waybill_pending
                    SET due_at = now() + ? * interval '1 ms', outage_since = NULL, attempts = greatest(1, attempts - 1)
                    WHERE subscription_id = ? AND position = ANY (ARRAY(
                        SELECT position FROM waybill_pending
                        WHERE subscription_id = ? AND due_at > now() + ? * interval '1 ms'
                          AND state = 'due' AND outage_since IS NOT NULL AND outage_inferred AND attempts > 0
                        ORDER BY due_at LIMIT ? FOR NO KEY UPDATE SKIP LOCKED))
                    RETURNING 1)
                SELECT count(*) FROM released""");
        moveNewestToFront = namespace.transaction("""
                UPDATE waybill_pending
                SET due_at = (SELECT min(due_at) FROM waybill_pending WHERE subscription_id = ?) - interval '1 microsecond'
                WHERE subscription_id = ? AND position = (
                    SELECT position FROM waybill_pending
                    WHERE subscription_id = ? AND due_at <= now() AND state = 'due' AND (error IS NOT NULL) = ?
                    ORDER BY due_at DESC, position DESC LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)""");
        countUnfinished = namespace.transaction("""
                UPDATE waybill_pending
                SET unfinished_in_a_row = CASE ? - last_unfinished WHEN 0 THEN unfinished_in_a_row
                                                                   WHEN 1 THEN unfinished_in_a_row + 1 ELSE 1 END,
                    last_unfinished = ?
                WHERE position = ? AND subscription_id = ? AND token = ?
                RETURNING unfinished_in_a_row""");
    }

    @Override
    public int release(Connection connection, int subscription, Duration delay) throws SQLException {
        long millis = delay.toMillis();
        return release.one(
                connection, row -> row.getInt(1), millis, subscription, subscription, millis, RELEASED_AT_ONCE);
    }

    @Override
    public void moveNewestToFront(Connection connection, int subscription, boolean failedBefore) throws SQLException {
        moveNewestToFront.execute(connection, subscription, subscription, subscription, failedBefore);
    }

    @Override
    public int countUnfinished(Connection connection, int subscription, Attempt current, int number)
            throws SQLException {
        return countUnfinished
                .first(connection, row -> row.getInt(1), number, number, current.event(), subscription, current.token())
                .orElse(0);
    }
}
