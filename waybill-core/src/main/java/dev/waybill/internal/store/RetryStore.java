package dev.waybill.internal.store;

import dev.waybill.internal.store.LaneStore.Attempt;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** What outages and crashes change about pending events, in any kind of subscription. Every call commits. */
public interface RetryStore {

    /** The most events that one call of {@link #release} changes. */
    int RELEASED_AT_ONCE = 1000;

    /**
     * Takes the events with an {@link OutageMark#INFERRED} mark whose
     * next attempt is further off than the delay, clears their marks and makes them due
     * after it. They get an attempt back, so that their schedules are not cut short. Returns how many there were.
     */
    int release(Connection connection, int subscription, Duration delay) throws SQLException;

    /** Puts first in line the event that fell due last, of those that have or have not failed before. */
    void moveNewestToFront(Connection connection, int subscription, boolean failedBefore) throws SQLException;

    /**
     * Notes that the attempt with this number never finished. Noting it again changes nothing.
     *
     * @param current the attempt that the event's row names now
     * @return how many in a row have not finished, or 0 if the row names another
     */
    int countUnfinished(Connection connection, int subscription, Attempt current, int number) throws SQLException;
}
