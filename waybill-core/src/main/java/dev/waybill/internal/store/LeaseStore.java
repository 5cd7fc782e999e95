package dev.waybill.internal.store;

import dev.waybill.internal.store.LaneStore.Attempt;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An external listener's pending events. Every call commits, and holds its locks only briefly. */
public interface LeaseStore {

    /** An operator may hold the lanes for long, so the wait for them is bounded: the caller has leases to renew. */
    Duration LANE_WAIT = Duration.ofSeconds(1);

    /**
     * Copies up to so many of the lane's next events to the pending table, looking at no more than {@code scan}
     * positions. Returns whether the log may hold more.
     */
    boolean takeIn(Connection connection, LaneRef lane, int events, int scan) throws SQLException;

    /** Counts an attempt at each of the lane's first due events, and keeps other nodes from them for the lease's length. */
    Leased lease(Connection connection, LaneRef lane, Demand demand, Watermark watermark) throws SQLException;

    /** Takes back what a call to {@link #lease} may have leased, when its answer was lost. */
    void undoLease(Connection connection, LaneRef lane, long token) throws SQLException;

    /** Returns how many of the attempts it renewed. The others have ended or been taken over, or are about to. */
    int renew(Connection connection, LaneRef lane, List<Attempt> attempts, Duration lease) throws SQLException;

    /**
     * Records each settlement whose attempt is still its event's, and returns how many those were. It also records
     * confirmations that come after a takeover.
     */
    int settle(Connection connection, LaneRef lane, List<Settlement> settlements) throws SQLException;

    /**
     * If the database is behind the watermark, has the next lease of each event that may have been called count as a
     * takeover, brings the row up to date, and returns the time that it had. Otherwise it returns nothing.
     *
     * @param retries whether that includes due events whose outcome was unknown already, and that a person has retried
     */
    OptionalLong doubtIfLost(Connection connection, LaneRef lane, Watermark watermark, boolean retries)
            throws SQLException;

    /**
     * What to lease.
     *
     * @param bytes the last event leased is the one whose payload reaches this
     * @param suspect whether to include one event that has gone unfinished more than once
     * @param choice null for any
     */
    record Demand(
            int events,
            int bytes,
            boolean suspect,
            long token,
            Duration length,
            @Nullable Choice choice) {}

    /** Says which of the due events may be leased, within the transaction that leases them. */
    interface Choice {
        List<Long> positions(Connection connection, int most) throws SQLException;
    }

    /**
     * The leases.
     *
     * @param nextDueIn when the next pending event is due, if there is one
     * @param dueForOthers whether one is due whose type this node does not know
     * @param watermark the one to go on with, or null if the database is behind the given one and has leased nothing
     */
    record Leased(
            List<Lease> leases,
            @Nullable Duration nextDueIn,
            boolean dueForOthers,
            @Nullable Watermark watermark) {}

    /**
     * One leased event.
     *
     * @param number which attempt this is
     * @param takenOver whether an earlier attempt was never heard of again, or the event is in doubt
     * @param uncertain whether any attempt has ended without a known outcome
     * @param suspect whether it was taken over and already uncertain
     * @param claimed whether the event is already on record as done
     * @param age how long ago the event's time is
     * @param outage for how long its attempts have found the service down, if they have
     * @param keepsBareId see {@link SubscriptionStore#limitBareIds}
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
            boolean keepsBareId) {

        /** What names the event at any position. */
        public List<String> sourceAndId() {
            return List.of(event.source(), event.id());
        }

        public Lease asTakeover() {
            return new Lease(event, attempt, number, true, true, suspect, claimed, age, outage, keepsBareId);
        }
    }

    /** What becomes of an event. */
    enum Disposition {
        DONE,
        EXPIRED,
        DUE,
        FAILED
    }

    /**
     * What ends a lease.
     *
     * @param delay when the event is due again
     * @param refund whether the attempt does not count
     * @param error null to keep the last one
     */
    record Settlement(
            Attempt attempt,
            Disposition disposition,
            Duration delay,
            boolean refund,
            boolean uncertain,
            OutageMark mark,
            @Nullable String error) {

        /** The same, for another lease of the event. */
        public Settlement of(Attempt other) {
            return new Settlement(other, disposition, delay, refund, uncertain, mark, error);
        }
    }
}
