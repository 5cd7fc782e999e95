package dev.waybill.internal.store;

import dev.waybill.internal.store.LaneStore.Attempt;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An external listener's pending events. Every call commits, and holds its locks only briefly. */
public interface LeaseStore {

    /** How long nodes of the first release may go on running beside the first later one. */
    Duration LONGEST_DEPLOY = Duration.ofDays(1);

    /**
     * Fixes for good which events keep their bare ids, unless that is done: those so far, if any node has served the
     * subscription, and those of the {@link #LONGEST_DEPLOY} too, if one still does. A node calls it before its first
     * poll, so those nodes can only be of the first release.
     */
    void limitBareIds(Connection connection, int subscription) throws SQLException;

    /** Copies some of the lane's next events to the pending table. Returns whether the log may hold more. */
    boolean takeIn(Connection connection, LaneRef lane) throws SQLException;

    /** Counts an attempt at each of the first due events, and keeps other nodes from them for the lease's length. */
    Leased lease(Connection connection, LaneRef lane, Demand demand) throws SQLException;

    /** Takes back what a call to {@link #lease} may have leased, when its answer was lost. */
    void undoLease(Connection connection, LaneRef lane, long token) throws SQLException;

    /** Returns how many of the attempts it renewed. The others have ended or been taken over, or are about to. */
    int renew(Connection connection, LaneRef lane, List<Attempt> attempts, Duration lease) throws SQLException;

    /** Records each ending whose attempt is still its event's, and confirmations that come after a takeover. */
    void end(Connection connection, LaneRef lane, List<Ending> endings) throws SQLException;

    /**
     * What to lease.
     *
     * @param bytes the last event leased is the one whose payload reaches this
     * @param suspect whether to include one event that has gone unfinished more than once
     */
    record Demand(int events, int bytes, boolean suspect, long token, Duration length) {}

    /**
     * The leases.
     *
     * @param nextDueIn when the next pending event is due, if there is one
     * @param dueForOthers whether one is due whose type this node does not know
     */
    record Leased(List<Lease> leases, @Nullable Duration nextDueIn, boolean dueForOthers) {}

    /**
     * One leased event.
     *
     * @param number which attempt this is
     * @param takenOver whether an earlier attempt was never heard of again, or an operator says there may be one
     * @param uncertain whether any attempt has ended without a known outcome
     * @param suspect whether it was taken over and already uncertain
     * @param claimed whether the event is already on record as done
     * @param age how long ago the event's time is
     * @param outage for how long its attempts have found the service down, if they have
     * @param keepsBareId see {@link #limitBareIds}
     */
    record Lease(
            StoredEvent event,
            Attempt attempt,
            int number,
            boolean takenOver,
            boolean uncertain,
            boolean suspect,
            boolean claimed,
            Duration age,
            @Nullable Duration outage,
            boolean keepsBareId) {}

    /** What becomes of an event. */
    enum End {
        DONE,
        EXPIRED,
        DUE,
        FAILED
    }

    /** What becomes of an event's record of an outage. */
    enum Outage {
        NONE,
        STARTS,
        LASTS
    }

    /**
     * How an attempt ended.
     *
     * @param delay when the event is due again
     * @param refund whether the attempt does not count
     * @param error null to keep the last one
     */
    record Ending(
            Attempt attempt,
            End end,
            Duration delay,
            boolean refund,
            boolean uncertain,
            Outage outage,
            @Nullable String error) {}
}
