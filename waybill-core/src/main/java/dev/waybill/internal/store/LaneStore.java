package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reading and changing a lane. A call that takes a {@link Change} does nothing, and says so, if another transaction has
 * the lane, if its stamp is no longer the one that was read, or if the log does not have the stamp's anchor.
 */
public interface LaneStore {

    /** Commits. It takes no lock. A page of pending events is shared evenly by the keys that are due. */
    Page read(Connection connection, LaneRef lane, Page.Limits limits) throws SQLException;

    /** Commits. Moves the cursor and parks events. */
    boolean advance(Connection connection, Change change, Progress progress) throws SQLException;

    /**
     * Begins a listener's transaction at the connection's own isolation level: locks the lane and claims the events.
     * It ends with {@link #commit} or {@link #rollBack}. The server ends it if the client is silent for longer than the
     * timeout. A relay gives no events: nothing is claimed, and the transaction is READ COMMITTED.
     */
    Lock take(Connection connection, LockRequest request) throws SQLException;

    /** Records progress and commits, or throws unless this is still the sound transaction that took the lane. */
    void commit(Connection connection, LockRequest request, Progress progress) throws SQLException;

    /**
     * {@link #commit} with the progress that the request foresaw, and then {@link #take} for one event, in one round
     * trip. Only after a lock that said {@link Taken#mayChain}. If it throws, the commit may have happened.
     */
    default Lock commitAndTake(Connection connection, LockRequest request, LockRequest next) throws SQLException {
        throw new UnsupportedOperationException();
    }

    /**
     * Like {@link #commit}, without the commit, for a listener's transaction that a manager will end. It takes no
     * setbacks. The server's limits stay on until {@link #restore}.
     */
    void settle(Connection connection, LockRequest request, Progress progress) throws SQLException;

    /** Puts back what {@link #take} changed in the session. It ends no transaction, and may be called again. */
    default void restore(Connection connection) throws SQLException {}

    /**
     * What to run on another connection to stop whatever statement this one is running, for good. Null if {@link
     * Sessions#cancel} does that.
     */
    default Sessions.@Nullable SqlWork stopperOf(Connection connection) throws SQLException {
        return null;
    }

    /** Ends a transaction that {@link #take} began or tried to, and leaves its connection as it was before. */
    default void rollBack(Connection connection) throws SQLException {
        connection.rollback();
    }

    /**
     * Commits. Advances, and counts an attempt at an event that is pending or that the progress parks. No other
     * node begins one before the lease is over.
     */
    boolean beginAttempt(Connection connection, Change change, Progress progress, Attempt attempt, Duration lease)
            throws SQLException;

    /** Commits. Makes the event due after the delay, or FAILED without one, if this is still its attempt. */
    void endAttempt(
            Connection connection,
            LaneRef lane,
            Attempt attempt,
            @Nullable Duration delay,
            OutageMark mark,
            String error)
            throws SQLException;

    /** Commits. Takes the attempt back, even if another node has given up on it since. */
    void refundAttempt(Connection connection, LaneRef lane, Attempt attempt) throws SQLException;

    /** For what the database keeps beside the shared tables. The caller holds the lanes, here and in the next two. */
    default void slotsSet(Connection connection, int subscription, int slots) throws SQLException {}

    default void resumed(Connection connection, int subscription) throws SQLException {}

    default void removed(Connection connection, int subscription) throws SQLException {}

    /** One transaction's change to a lane: the stamp that it expects, and the one that it leaves. */
    record Change(LaneRef lane, Stamp from, Stamp to) {

        public static Change after(LaneRef lane, Stamp from) {
            return new Change(lane, from, from.next());
        }
    }

    /**
     * What a transaction locks a lane for.
     *
     * @param slots of how many it must get one, or 0
     * @param events those to claim
     * @param position where the cursor goes if all goes well
     */
    record LockRequest(Change change, int slots, List<StoredEvent> events, long position, Duration timeout) {

        public LaneRef lane() {
            return change.lane();
        }

        /** Whether the progress is that, and no more. */
        public boolean foresaw(Progress progress) {
            return progress.position() == position
                    && progress.park().isEmpty()
                    && progress.done().isEmpty()
                    && progress.unclaim().isEmpty()
                    && progress.setbacks().isEmpty();
        }
    }

    /** The answer to a {@link LockRequest}. */
    sealed interface Lock {}

    /**
     * The lane is locked.
     *
     * @param claimedBefore indexes into the request's events
     * @param mayChain whether the transaction may end with {@link #commitAndTake}
     */
    record Taken(BitSet claimedBefore, boolean mayChain) implements Lock {}

    /** It is not, and no transaction is open. */
    enum Refusal implements Lock {
        LANE_LOST,
        NO_SLOT
    }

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
     */
    record Setback(long event, int attempts, @Nullable Duration delay, OutageMark mark, String error) {}
}
