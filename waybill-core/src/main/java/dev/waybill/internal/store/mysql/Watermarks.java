package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.Watermark;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The rows by which a dispatcher notices that its leases are lost, and what follows then. All in the caller's transaction. */
record Watermarks(MySqlDialect db) {
    private record Range(long after, long through) {}

    static long oldestKept(long now) {
        return now - TimeUnit.MICROSECONDS.convert(Watermark.KEPT_FOR);
    }

    /** An expression for the time in the watermark's row. */
    Sql stored(Watermark watermark) {
        return db.sql(
                "(SELECT version FROM waybill_accepted_version WHERE consumer = ? AND `key` = ?)",
                Watermark.CONSUMER,
                watermark.holder());
    }

    /** Returns the new time. A dispatcher's first one also clears away the rows of dispatchers that are long gone. */
    long raise(Connection connection, Watermark watermark, long now) throws SQLException {
        if (watermark.leasedAt() == 0) {
            List<String> gone =
                    db.sql("""
                    SELECT `key` FROM waybill_accepted_version WHERE consumer = ? AND version < ?
                    LIMIT 100 FOR UPDATE SKIP LOCKED""", Watermark.CONSUMER, oldestKept(now)).all(connection, row -> Columns.text(row, 1));
            for (String holder : gone) {
                db.sql(
                                "DELETE FROM waybill_accepted_version WHERE consumer = ? AND `key` = ?",
                                Watermark.CONSUMER,
                                holder)
                        .execute(connection);
            }
        }
        long raised = Math.max(watermark.leasedAt() + 1, now);
        db.sql("""
                INSERT INTO waybill_accepted_version (consumer, `key`, version) VALUES (?, ?, ?)
                ON DUPLICATE KEY UPDATE version = GREATEST(version, ?)""", Watermark.CONSUMER, watermark.holder(), raised, raised).execute(connection);
        return raised;
    }

    /** Puts in doubt what may have been called under leases that are lost. */
    void doubt(Connection connection, int subscription, Watermark lost, boolean retries) throws SQLException {
        Range called = mayHaveBeenCalled(connection, subscription, lost);
        if (called.through() > called.after()) {
            db.sql("""
                            UPDATE waybill_subscription
                            SET doubted_after = IF(doubted_through > ?, LEAST(doubted_after, ?), ?),
                                doubted_through = GREATEST(doubted_through, ?)
                            WHERE id = ?""", called.after(), called.after(), called.after(), called.through(), subscription)
                    .execute(connection);
        }
        if (retries) {
            db.sql("""
                    UPDATE waybill_pending FORCE INDEX (by_due) SET state = 'running'
                    WHERE subscription_id = ? AND due_at <= UTC_TIMESTAMP(6) AND state = 'due' AND uncertain""", subscription).execute(connection);
        }
    }

    /**
     * An event that is sequenced again gets no later position than before. New events take the lost ones' positions,
     * but have later times. It is one statement, so that an event on its way to the log or to the pending table is seen
     * in one place or the other.
     */
    private Range mayHaveBeenCalled(Connection connection, int subscription, Watermark lost) throws SQLException {
        return db.sql("""
                        SELECT (SELECT MIN(position) FROM waybill_cursor WHERE subscription_id = ?),
                               (SELECT MIN(position) - 1 FROM waybill_pending
                                WHERE state IN ('due', 'running', 'waiting') AND subscription_id = ?),
                               (SELECT position FROM waybill_log FORCE INDEX (PRIMARY)
                                WHERE position <= ? AND occurred_at <= ? ORDER BY position DESC LIMIT 1),
                               GREATEST(pruned_through, COALESCE((SELECT MAX(position) FROM waybill_log), 0))
                               + (SELECT NULLIF(COUNT(*), 0) FROM waybill_outbox
                                  WHERE seq <= (SELECT MAX(seq) FROM waybill_outbox WHERE occurred_at <= ?))
                        FROM waybill_installation WHERE id = 1""", subscription, subscription, lost.position(), lost.latestEvent(), lost.latestEvent())
                .one(connection, row -> {
                    Long beforePending = Columns.optionalLong(row, 2);
                    return new Range(
                            beforePending == null ? row.getLong(1) : Math.min(row.getLong(1), beforePending),
                            Math.min(lost.position(), Math.max(row.getLong(3), row.getLong(4))));
                });
    }
}
