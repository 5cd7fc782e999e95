package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.ConsistencyStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

record MySqlConsistency(Namespace namespace, PendingRows pending) implements ConsistencyStore {

    @Override
    public List<Inconsistency> find(Connection connection) throws SQLException {
        return namespace.sql("CALL waybill_inconsistencies()").all(connection, row -> {
            Long subscription = Columns.optionalLong(row, 1);
            return new Inconsistency(
                    subscription == null ? null : subscription.intValue(),
                    Columns.text(row, 2),
                    row.getLong(3),
                    row.getLong(4));
        });
    }

    /** The application's user may not alter a table, so neither way sets a counter. */
    @Override
    public void mendSequence(Connection connection, Inconsistency behind) throws SQLException {
        if (behind.name().equals(namespace.prefix() + "outbox")) {
            // The rows are in order. They only lie below the mark, which may always start again.
            namespace
                    .sql("UPDATE waybill_sequencer SET low_water = 0, next_low_water = 0, open_epochs = 0 WHERE id = 1")
                    .execute(connection);
        } else {
            // A row that is given its id raises the counter. No subscription can have the empty name.
            namespace.sql("""
                    INSERT INTO waybill_subscription (id, name, kind, wants_incoming, created_at)
                    VALUES (?, '', 'relay', FALSE, UTC_TIMESTAMP(6)) ON DUPLICATE KEY UPDATE id = id""", behind.reached()).execute(connection);
            namespace.sql("DELETE FROM waybill_subscription WHERE name = ''").execute(connection);
        }
    }

    @Override
    public Optional<Rewind> rewind(Connection connection, int subscription, long head) throws SQLException {
        long seen = namespace.sql("""
                SELECT GREATEST(pruned_through, COALESCE((
                    SELECT position FROM waybill_log
                    WHERE position <= ? AND sequenced_at <= (
                        SELECT COALESCE(MIN(moved_at), '9999-12-31') FROM waybill_cursor
                        WHERE subscription_id = ? AND position > ?)
                    ORDER BY position DESC LIMIT 1), 0))
                FROM waybill_installation WHERE id = 1""", head, subscription, head).number(connection);
        List<Long> lost = namespace.sql("""
                SELECT p.position FROM waybill_pending p JOIN waybill_cursor c ON c.subscription_id = p.subscription_id
                WHERE p.subscription_id = ? AND p.bucket BETWEEN c.first_bucket AND c.last_bucket
                  AND p.position > ? AND GREATEST(p.position, c.position) > ?""", subscription, seen, head).numbers(connection);
        pending.release(connection, subscription, lost);
        int cursors = namespace.sql("""
                UPDATE waybill_cursor SET position = ?, moved_at = UTC_TIMESTAMP(6)
                WHERE subscription_id = ? AND position > ?""", seen, subscription, head).execute(connection);
        int patterns = namespace.sql("""
                UPDATE waybill_subscription_type SET after_position = ?, history_after = LEAST(history_after, ?)
                WHERE subscription_id = ? AND after_position > ?""", seen, seen, subscription, seen).execute(connection);
        int skips = namespace.sql("""
                DELETE FROM waybill_dropped WHERE position > ? AND subscription_id = ? AND NOT EXISTS (
                    SELECT 1 FROM waybill_log l
                    WHERE l.position = waybill_dropped.position AND l.event_id = waybill_dropped.event_id)""", seen, subscription).execute(connection);
        if (lost.size() + cursors + patterns + skips == 0) {
            return Optional.empty();
        }
        namespace.sql("""
                UPDATE waybill_subscription SET replayed_through = GREATEST(replayed_through, ?) WHERE id = ?""", head, subscription).execute(connection);
        return Optional.of(new Rewind(seen, lost.size()));
    }
}
