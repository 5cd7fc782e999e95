package dev.waybill.internal.sequence;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.sequence.SequencerQueue.Task;
import dev.waybill.internal.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A full node's role: it moves committed events to the log, and tells its lanes what there is to do. */
public final class Sequencer extends Role {

    /** Idle cursors move only in polls. This keeps the stretch of log that they skip short under a long poll. */
    private static final int EVENTS_PER_POLL = 10_000;

    private static final Duration POLL_REST = Duration.ofMillis(10);
    private static final Duration KEY_BUSY_REST = Duration.ofMillis(100);
    private static final long SWEEP_NANOS = Duration.ofMinutes(1).toNanos();

    /** The lanes of one kind of listener on this node. */
    public interface Lanes {

        Set<Integer> subscriptions();

        /** These types are new in the log, each in the buckets of its mask. */
        void arrived(Map<String, Long> masks);

        void polled(List<LogStore.LaneState> lanes);
    }

    private final LogStore store;
    private final Messages messages;
    private final List<Lanes> lanes;
    private final List<Integer> subscriptions;
    private final LogTail tail;
    private final Polling polling;
    private final Backoff lockTaken = new Backoff(Duration.ofMillis(1), Duration.ofMillis(100));
    private long seenHead;
    private long polledHead;
    private long nextSweep = System.nanoTime();
    private boolean sweeping;
    private @Nullable Long scheduledAt;

    public Sequencer(
            LogStore store, SequencerQueue queue, Messages messages, List<Lanes> lanes, LogTail tail, Polling polling) {
        super(queue);
        this.store = store;
        this.messages = messages;
        this.lanes = lanes;
        this.subscriptions =
                lanes.stream().flatMap(kind -> kind.subscriptions().stream()).toList();
        this.tail = tail;
        this.polling = polling;
        queue.add(Task.POLL, Duration.ZERO);
    }

    /** Moves to the log all that was committed before this call, and returns the last pass. */
    public static LogStore.Pass drain(LogStore store, Connection connection, Messages messages) throws SQLException {
        LogStore.Pass pass;
        do {
            pass = store.sequence(connection, 0, List.of(), true, messages.events());
        } while (pass.unfinished());
        return pass;
    }

    @Override
    void pass(Connection connection) throws SQLException {
        SequencerQueue.Published published = queue.takePublished();
        long began = System.nanoTime();
        LogStore.Pass pass = sequence(connection, published.tickets());
        queue.looked(published, pass.open());

        Map<String, Long> arrivals = pass.arrivals();
        if (arrivals != null) {
            lanes.forEach(kind -> kind.arrived(arrivals));
        }
        if (arrivals == null || pass.head() - polledHead > EVENTS_PER_POLL) {
            queue.add(Task.POLL, Duration.ZERO);
        }
        reached(pass.head());
        boolean publishedHere = published.commits() > 0 || !published.tickets().isEmpty();
        if (noteScheduled(pass.scheduledIn()) && publishedHere) {
            queue.tellOthers();
        }

        if (pass.unfinished()) {
            queue.add(Task.PASS, pass.moved() == 0 ? lockTaken.next() : Duration.ZERO);
        } else {
            sweeping = false;
            lockTaken.reset();
            paceAfter(pass.moved(), Duration.ofNanos(System.nanoTime() - began));
        }
    }

    @Override
    void poll(Connection connection) throws SQLException {
        boolean sweep = System.nanoTime() - nextSweep >= 0;
        Duration longest = polling.longestInterval();
        LogStore.Poll poll = store.poll(connection, subscriptions, sweep, longest, LogStore.IDLE_WINDOW);
        polling.feed().polled(poll.head() != polledHead, poll.outboxHasEvents());
        tail.extend(List.of(), poll.head());
        lanes.forEach(kind -> kind.polled(poll.lanes()));
        noteScheduled(poll.scheduledIn());
        reached(poll.head());
        polledHead = poll.head();
        if (sweep) {
            nextSweep = System.nanoTime() + SWEEP_NANOS;
        }
        if (poll.outboxHasEvents()) {
            sweeping |= sweep;
            queue.add(Task.PASS, Duration.ZERO);
        }
        queue.rest(Task.POLL, POLL_REST);
        queue.add(Task.POLL, polling.nextPoll(poll, longest));
    }

    @Override
    boolean delivers() {
        return !subscriptions.isEmpty() || scheduledAt != null;
    }

    /** The pass that follows moves these events on, and finds out when the next is due. */
    @Override
    void publishDue(Connection connection) throws SQLException {
        boolean moved = store.publishDue(connection) > 0;
        queue.rest(Task.SCHEDULED, moved ? Duration.ZERO : KEY_BUSY_REST);
        queue.add(Task.PASS, Duration.ZERO);
    }

    private LogStore.Pass sequence(Connection connection, List<Long> tickets) throws SQLException {
        LogStore.Fetch fetch = tail.isWanted()
                ? store.sequenceAndFetch(connection, seenHead, tickets, sweeping, messages.events())
                : new LogStore.Fetch(
                        store.sequence(connection, seenHead, tickets, sweeping, messages.events()), List.of());
        tail.extend(fetch.events(), fetch.pass().head());
        return fetch.pass();
    }

    private void reached(long head) {
        if (head != seenHead) {
            polling.sawEvents();
        }
        polling.feed().looked(head != seenHead);
        seenHead = head;
        if (!subscriptions.isEmpty()) {
            polling.nextLook().ifPresent(wait -> queue.add(Task.PASS, wait));
        }
    }

    /** Returns whether the next scheduled event is now due clearly sooner than was known. */
    private boolean noteScheduled(@Nullable Duration dueIn) {
        Long before = scheduledAt;
        Long at = dueIn == null ? null : System.nanoTime() + dueIn.toNanos();
        scheduledAt = at;
        if (dueIn != null) {
            queue.add(Task.SCHEDULED, dueIn);
        }
        return at != null && (before == null || before - at > KEY_BUSY_REST.toNanos());
    }
}
