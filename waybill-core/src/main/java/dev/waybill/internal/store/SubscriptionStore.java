package dev.waybill.internal.store;

import dev.waybill.Status;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who wants which types. */
public interface SubscriptionStore {

    /** Commits, unless the work throws. Runs it in a transaction that has the subscriptions to itself. */
    <T> T withRegistry(Connection connection, Work<T> work) throws SQLException;

    /** The subscriptions that have or had any of the names. */
    List<Known> find(Connection connection, List<String> names) throws SQLException;

    List<Known> all(Connection connection) throws SQLException;

    void create(Connection connection, String name, Status.Kind kind, boolean wantsIncoming) throws SQLException;

    /** How long the subscription may have work and make no progress before it counts as stalled. */
    void setPatience(Connection connection, int subscription, Duration patience) throws SQLException;

    void addNames(Connection connection, int subscription, List<String> names) throws SQLException;

    void rename(Connection connection, int subscription, String name) throws SQLException;

    /** Waits for running listeners, keeps the lanes from splitting or merging, and makes all readings of them stale. */
    void lockLanes(Connection connection, int subscription) throws SQLException;

    void createLanes(Connection connection, int subscription, List<BucketRange> lanes, long position)
            throws SQLException;

    /** The first buckets of the lanes that no node has split off, in order. */
    List<Integer> lastingLanes(Connection connection, int subscription) throws SQLException;

    /** Makes a lasting lane begin at the bucket. The caller holds the lanes. */
    void addLane(Connection connection, int subscription, int bucket) throws SQLException;

    /** Limits how many of a listener's transactions run at once. The caller holds the lanes. */
    void setSlots(Connection connection, int subscription, int slots) throws SQLException;

    long head(Connection connection) throws SQLException;

    Instant now(Connection connection) throws SQLException;

    /** The first event up to the head that the patterns match, from a time if given, and that is not wanted yet. */
    OptionalLong firstNewlyWanted(
            Connection connection, int subscription, List<String> patterns, @Nullable Instant since, long head)
            throws SQLException;

    /** Makes pending the newly wanted events that the subscription's cursors have already passed. */
    void parkPassed(Connection connection, int subscription, List<String> patterns, Instant since, boolean ordered)
            throws SQLException;

    /** The patterns will want all events past the head, and the earlier ones from {@code since} on, if it is given,
     * but for those that pruning has passed by now. */
    void addPatterns(Connection connection, int subscription, List<String> patterns, long head, @Nullable Instant since)
            throws SQLException;

    /**
     * Puts first in each key's queue the older events that a replay or an added type has made owed. The event that they
     * displace starts its attempts afresh. One that is running, or whose call may have been made, keeps its place.
     */
    void reorder(Connection connection, int subscription) throws SQLException;

    /** Work on the registry. */
    interface Work<T> {
        T run() throws SQLException;
    }

    /**
     * A subscription as the database has it.
     *
     * @param lanes how many lasting ones it has
     * @param slots 0 for no limit
     */
    record Known(
            int id,
            String name,
            Status.Kind kind,
            boolean wantsIncoming,
            Set<String> patterns,
            int lanes,
            int slots,
            boolean paused,
            boolean attended) {}
}
