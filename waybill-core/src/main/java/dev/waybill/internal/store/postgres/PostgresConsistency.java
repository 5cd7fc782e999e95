package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.ConsistencyStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** These run rarely, so each statement stands where it is used. */
record PostgresConsistency(Namespace namespace) implements ConsistencyStore {

    @Override
    public List<Inconsistency> find(Connection connection) throws SQLException {
        return namespace
                .transaction("SELECT o_subscription, o_name, o_reached, o_limit FROM waybill_inconsistencies()")
                .all(
                        connection,
                        row -> new Inconsistency(
                                row.getObject(1, Integer.class), row.getString(2), row.getLong(3), row.getLong(4)));
    }

    @Override
    public void mendSequence(Connection connection, Inconsistency behind) throws SQLException {
        namespace.sql("SELECT waybill_mend_sequences()").execute(connection);
    }

    @Override
    public Optional<Rewind> rewind(Connection connection, int subscription, long head) throws SQLException {
        long seen = namespace.sql("""
                SELECT greatest(pruned_through, (
                    SELECT position FROM waybill_log
                    WHERE position <= ? AND sequenced_at <= (
                        SELECT coalesce(min(moved_at), 'infinity') FROM waybill_cursor
                        WHERE subscription_id = ? AND position > ?)
                    ORDER BY position DESC LIMIT 1))
                FROM waybill_installation""").one(connection, row -> row.getLong(1), head, subscription, head);
        List<Long> lost = namespace.sql("""
                SELECT p.position FROM waybill_pending p JOIN waybill_cursor c USING (subscription_id)
                WHERE subscription_id = ? AND p.bucket BETWEEN c.first_bucket AND c.last_bucket
                  AND p.position > ? AND greatest(p.position, c.position) > ?""").all(connection, row -> row.getLong(1), subscription, seen, head);
        namespace.sql("SELECT waybill_release(?, ?)").execute(connection, subscription, Sql.longs(lost));
        int cursors = namespace.sql("""
                UPDATE waybill_cursor SET position = ?, moved_at = clock_timestamp()
                WHERE subscription_id = ? AND position > ?""").execute(connection, seen, subscription, head);
        int patterns = namespace.sql("""
                UPDATE waybill_subscription_type SET after_position = ?, history_after = least(history_after, ?)
                WHERE subscription_id = ? AND after_position > ?""").execute(connection, seen, seen, subscription, seen);
        int skips = namespace.sql("""
                DELETE FROM waybill_dropped d WHERE position > ? AND subscription_id = ? AND NOT EXISTS (
                    SELECT FROM waybill_log l WHERE l.position = d.position AND l.event_id = d.event_id)""").execute(connection, seen, subscription);
        if (lost.size() + cursors + patterns + skips == 0) {
            return Optional.empty();
        }
        namespace
                .sql("UPDATE waybill_subscription SET replayed_through = greatest(replayed_through, ?) WHERE id = ?")
                .execute(connection, head, subscription);
        return Optional.of(new Rewind(seen, lost.size()));
    }
}
