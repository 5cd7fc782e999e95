package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * What outages and crashes change about pending events, in any kind of subscription. Every call commits. Rows are found
 * without locks, since a locking read may take every row that it passes.
 */
public record RetryStore(Dialect db) {

    /** The most events that one call of {@link #release} changes. */
    public static final int RELEASED_AT_ONCE = 1000;

    /**
     * Takes the events with an {@link OutageMark#INFERRED} mark whose next attempt is further off than the delay, clears
     * their marks and makes them due after it. They get an attempt back, so that their schedules are not cut short.
     * Returns how many there were.
     */
    public int release(Connection connection, int subscription, Duration delay) throws SQLException {
        Sql soon = db.sql("{now} + {interval ?}", delay);
        Sql marked = Sql.of(
                "due_at > ? AND state = 'due' AND outage_since IS NOT NULL AND outage_inferred AND attempts > 0", soon);
        return db.transaction(
                connection,
                () -> rows(subscription)
                        .update(
                                connection,
                                tryLock(connection, subscription, marked, "due_at", RELEASED_AT_ONCE),
                                Sql.of("due_at = ?, outage_since = NULL, attempts = GREATEST(1, attempts - 1)", soon)));
    }

    /** Puts first in line the event that fell due last, of those that have or have not failed before. */
    public void moveNewestToFront(Connection connection, int subscription, boolean failedBefore) throws SQLException {
        Sql due = db.sql("due_at <= {now} AND state = 'due' AND (error IS NOT NULL) = ?", failedBefore);
        db.transaction(connection, () -> {
            List<Long> newest = tryLock(connection, subscription, due, "due_at DESC, position DESC", 1);
            if (newest.isEmpty()) {
                return 0;
            }
            Instant first = db.sql(
                            "SELECT {time MIN(due_at)} FROM waybill_pending WHERE subscription_id = ?", subscription)
                    .one(connection, row -> Columns.instant(row, 1));
            return rows(subscription).update(connection, newest, Sql.of("due_at = ?", first.minusNanos(1000)));
        });
    }

    /**
     * Notes that the attempt with this number never finished. Noting it again changes nothing.
     *
     * @param current the attempt that the event's row names now
     * @return how many in a row have not finished, or 0 if the row names another
     */
    public int countUnfinished(Connection connection, int subscription, LaneStore.Attempt current, int number)
            throws SQLException {
        Sql row = Sql.of(
                "position = ? AND subscription_id = ? AND token = ?", current.event(), subscription, current.token());
        return db.transaction(connection, () -> {
            db.sql("""
                    UPDATE waybill_pending
                    SET unfinished_in_a_row = CASE ? - last_unfinished WHEN 0 THEN unfinished_in_a_row
                                                                       WHEN 1 THEN unfinished_in_a_row + 1 ELSE 1 END,
                        last_unfinished = ?
                    WHERE ?""", number, number, row).execute(connection);
            return (int) db.sql("SELECT unfinished_in_a_row FROM waybill_pending WHERE ?", row)
                    .firstNumber(connection)
                    .orElse(0);
        });
    }

    /** Those of the first rows in that order that still meet the condition, and that no other transaction has. */
    private List<Long> tryLock(Connection connection, int subscription, Sql condition, String order, int limit)
            throws SQLException {
        Query found = db.sql(
                "SELECT position FROM waybill_pending {index by_due} WHERE subscription_id = ? AND ? ORDER BY " + order
                        + " LIMIT ?",
                subscription,
                condition,
                limit);
        return rows(subscription).where(condition).tryLock(connection, found.numbers(connection));
    }

    private NumberedRows rows(int subscription) {
        return NumberedRows.byPosition(db, "waybill_pending", subscription);
    }
}
