package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** What operators change. The caller holds the registry, and the lanes of the subscription that it names. */
public interface RepairStore {

    /** Returns the action's id. */
    long recordAction(
            Connection connection, String actor, String action, int subscription, String detail, String reason)
            throws SQLException;

    void setPaused(Connection connection, int subscription, boolean paused) throws SQLException;

    /** Marks all that is committed now as perhaps sent, and returns the position that this reaches. */
    long doubt(Connection connection, int subscription) throws SQLException;

    /** Whether an event ahead of a cursor matches another pattern, and yet is wanted only through this one. */
    boolean othersDependOn(Connection connection, int subscription, String pattern) throws SQLException;

    /** Whether a lease of the subscription has yet to end. */
    boolean hasLiveLease(Connection connection, int subscription) throws SQLException;

    /** Returns the pending events that no remaining pattern wants. */
    List<Long> removePattern(Connection connection, int subscription, String pattern) throws SQLException;

    void remove(Connection connection, int subscription) throws SQLException;

    void setRetention(Connection connection, Duration log, Duration claims) throws SQLException;

    /** The position of the subscription's foremost cursor. */
    long furthest(Connection connection, int subscription) throws SQLException;

    /** The furthest that a cursor had come before a replay moved it back, or 0. */
    long replayedThrough(Connection connection, int subscription) throws SQLException;

    /** Moves the cursors back to just before a position, and has all the patterns want what follows. */
    void rewind(Connection connection, int subscription, long from) throws SQLException;

    /** Takes out the pending rows from a position on, so that cursors that were moved back meet their events afresh. */
    void removePending(Connection connection, int subscription, long from) throws SQLException;

    /** Forgets the claims and skips of the events from a position on. */
    void forgetFrom(Connection connection, int subscription, long from) throws SQLException;

    /** It needs neither lock. False if the key has no version. */
    boolean forgetKey(Connection connection, String key) throws SQLException;
}
