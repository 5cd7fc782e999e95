package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sequencing, polling and wake-ups. Every call commits. */
public interface LogStore {

    /** The usual window of a {@link #poll}. */
    int IDLE_WINDOW = 50_000;

    /**
     * Moves a batch of committed events from the outbox to the log, and if there were any, sends the message.
     *
     * @param seen the head that the caller last knew
     * @param tickets transactions that published and may still be open
     * @param sweep whether to look even where no row should be
     * @param fetch whether to bring the events from {@code seen} on in the same round trip, unless they are many
     */
    Fetch sequence(
            Connection connection,
            long seen,
            Collection<Long> tickets,
            boolean sweep,
            Limit limit,
            String message,
            boolean fetch)
            throws SQLException;

    /** Whether {@link #sequence} also works with auto-commit on, where turning it off and on would take round trips. */
    default boolean sequencesInAutoCommit() {
        return false;
    }

    /**
     * Finds all the work for these subscriptions in one query, and moves on a few of the cursors that have none.
     *
     * @param window how many of the log's newest rows it may scan to find those
     */
    Poll poll(
            Connection connection, Collection<Integer> subscriptions, boolean sweep, Duration pollInterval, int window)
            throws SQLException;

    /** Moves some scheduled events that are due to the outbox, and returns how many. It waits for no key. */
    int publishDue(Connection connection, Limit limit) throws SQLException;

    /** Those of the tickets whose transactions have not ended. */
    Set<Long> stillOpen(Connection connection, Collection<Long> tickets) throws SQLException;

    /** Sends a message to every node that listens. */
    default void send(Connection connection, String message) throws SQLException {}

    /** The most that one batch moves. It ends with the event that reaches the bytes, so it holds at least one. */
    record Limit(int events, int bytes) {}

    /**
     * What the sequencer did and saw in one batch.
     *
     * @param unfinished whether it left committed events in the outbox
     * @param open the tickets whose events it could not see yet
     * @param arrivals the {@link BucketRange#mask} of each type new since {@code seen}, or null if there are too many
     * @param scheduledIn when the next scheduled event is due, if there is one
     */
    record Sequenced(
            int moved,
            boolean unfinished,
            long head,
            Set<Long> open,
            @Nullable Map<String, Long> arrivals,
            @Nullable Duration scheduledIn) {

        /** Whether it moved nothing because another node was sequencing. */
        public boolean lockTaken() {
            return unfinished && moved == 0;
        }
    }

    /** A result, and events in the order of their positions. They may go on past its head. */
    record Fetch(Sequenced result, List<Fetched> events) {}

    /**
     * An event that came with a result.
     *
     * @param whole false if it was too large to come with its headers and payload
     */
    record Fetched(StoredEvent event, int bucket, boolean whole, Instant sequencedAt) {}

    /** The answer to a poll. */
    record Poll(
            long head, boolean outboxHasEvents, @Nullable Duration scheduledIn, List<LaneState> lanes) {}

    /**
     * One lane in a poll, which leaves out those that are paused.
     *
     * @param tenant whose own it is, or empty for a shared one
     * @param behind whether the log may hold events for it
     * @param dueIn when its subscription's next pending event is due, if it has one
     * @param splitOff whether a node split it off, so that it may merge into the one before it
     * @param slow whether it has lately had cause to split
     */
    record LaneState(
            int subscription,
            int number,
            BucketRange buckets,
            String tenant,
            boolean behind,
            @Nullable Duration dueIn,
            boolean splitOff,
            boolean slow) {}
}
