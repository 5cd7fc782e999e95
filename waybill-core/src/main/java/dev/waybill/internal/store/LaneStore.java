package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reading and changing a lane. A call that takes a stamp does nothing, and says so, if another transaction has the lane
 * or the stamp is no longer the lane's. Each change that it commits raises the stamp by one.
 */
public interface LaneStore {

    /** Commits. It takes no lock. A page of pending events is shared evenly by the keys that are due. */
    Page read(Connection connection, LaneRef lane, Page.Limits limits) throws SQLException;

    /** Commits. Moves the cursor and parks events. */
    boolean advance(Connection connection, LaneRef lane, long stamp, Progress progress) throws SQLException;

    /**
     * Begins a listener's transaction at the connection's own isolation level: locks the lane and claims the events.
     * It ends with {@link #commit} or {@link #rollBack}. The server ends it if the client is silent for longer than the
     * timeout. A relay gives no events: nothing is claimed, and the transaction is READ COMMITTED.
     *
     * @return null if the lane was not taken
     */
    @Nullable
    Taken take(Connection connection, Bid bid) throws SQLException;

    /** Records progress and commits, or throws unless this is still the sound transaction that took the lane. */
    void commit(Connection connection, Bid bid, Progress progress) throws SQLException;

    /**
     * {@link #commit} with the progress that the bid foresaw, and then {@link #take}, in one round trip. Only after a take
     * that said {@link Taken#mayChain}. If it throws, the commit may have happened.
     */
    default @Nullable Taken commitAndTake(Connection connection, Bid next) throws SQLException {
        throw new UnsupportedOperationException();
    }

    /**
     * Like {@link #commit}, without the commit, for a listener's transaction that a manager will end. It takes no
     * setbacks. The server's limits stay on until {@link #restore}.
     */
    void settle(Connection connection, Bid bid, Progress progress) throws SQLException;

    /** Puts back what {@link #take} changed in the session. It ends no transaction, and may be called again. */
    void restore(Connection connection) throws SQLException;

    /**
     * What to run on another connection to stop whatever statement this one is running, for good. Null if {@link
     * Sessions#cancel} does that.
     */
    Sessions.@Nullable SqlWork stopperOf(Connection connection) throws SQLException;

    /** Ends a transaction that {@link #take} began or tried to, and leaves its connection as it was before. */
    void rollBack(Connection connection) throws SQLException;

    /**
     * Commits. Advances, and counts an attempt at an event that is pending or that the progress parks. No other
     * node begins one before the lease is over.
     */
    boolean beginAttempt(
            Connection connection, LaneRef lane, long stamp, Progress progress, Attempt attempt, Duration lease)
            throws SQLException;

    /** Commits. Makes the event due after the delay, or FAILED without one, if this is still its attempt. */
    void endAttempt(Connection connection, LaneRef lane, Attempt attempt, @Nullable Duration delay, String error)
            throws SQLException;

    /** Commits. Takes the attempt back, even if another node has given up on it since. */
    void refundAttempt(Connection connection, LaneRef lane, Attempt attempt) throws SQLException;

    /**
     * What a transaction takes a lane for.
     *
     * @param events those to claim
     * @param position where the cursor goes if all goes well
     */
    record Bid(LaneRef lane, long stamp, List<StoredEvent> events, long position, Duration timeout) {

        /** Whether the progress is that, and no more. */
        public boolean foresaw(Progress progress) {
            return progress.position() == position
                    && progress.park().isEmpty()
                    && progress.done().isEmpty()
                    && progress.unclaim().isEmpty()
                    && progress.setbacks().isEmpty();
        }
    }

    /**
     * A lane that was taken.
     *
     * @param claimedBefore indexes into the bid's events
     * @param mayChain whether the transaction may end with {@link #commitAndTake}
     */
    record Taken(BitSet claimedBefore, boolean mayChain) {}

    /**
     * One counted attempt.
     *
     * @param event the event's position
     * @param token tells it from other attempts at that event
     */
    record Attempt(long event, long token) {}

    /**
     * What one transaction changes in a lane. Events are given by position.
     *
     * @param position where the cursor goes
     * @param park events to copy from the log to the pending table
     * @param done pending events that are finished, whose keys go on
     * @param unclaim events that were claimed and then not run
     * @param setbacks applied last, and only by {@link #commit}
     */
    record Progress(long position, List<Long> park, List<Long> done, List<Long> unclaim, List<Setback> setbacks) {

        public Progress(long position, List<Long> park, List<Long> done, List<Long> unclaim) {
            this(position, park, done, unclaim, List.of());
        }
    }

    /**
     * The new state of a pending event that is first of its key.
     *
     * @param attempts how many it has now spent in all
     * @param delay when it is due again, or null to make it FAILED
     * @param outage true to mark it as meeting an outage from now, unless it is marked already; false to clear the mark
     */
    record Setback(long event, int attempts, @Nullable Duration delay, boolean outage, String error) {}
}
