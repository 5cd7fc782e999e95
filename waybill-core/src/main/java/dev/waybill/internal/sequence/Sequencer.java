package dev.waybill.internal.sequence;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.BatchSize;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.sequence.SequencerQueue.Task;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TenantPositions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves committed events to the log, a batch at a time, and tells this node's lanes what there is to do. */
public final class Sequencer implements SequencerLoop.Tasks {

    private static final int MOST_EVENTS = 2000;
    private static final int MOST_BYTES = 32 << 20;
    private static final int MOST_DUE_EVENTS = 200;
    private static final int MOST_DUE_BYTES = 16 << 20;

    /** Once the log has grown by so many events between two batches, the next one waits a little. */
    private static final int BUSY = 3;

    private static final long LEAST_REST_NANOS = Duration.ofMillis(4).toNanos();
    private static final long MOST_REST_NANOS = Duration.ofMillis(20).toNanos();
    private static final int REST_PER_WORK = 4;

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

    private interface Call<T> {
        T run() throws SQLException;
    }

    private final LogStore store;
    private final TenantPositions tenantPositions;
    private final SequencerQueue queue;
    private final Messages messages;
    private final List<Lanes> lanes;
    private final List<Integer> subscriptions;
    private final LogTail tail;
    private final Polling polling;
    private final ConsistencyCheck consistency;
    private final Backoff lockTaken = new Backoff(Duration.ofMillis(1), Duration.ofMillis(100));
    private final BatchSize size = new BatchSize(MOST_EVENTS);
    private final BatchSize dueSize = new BatchSize(MOST_DUE_EVENTS);
    private final BatchSize window = new BatchSize(LogStore.IDLE_WINDOW);
    /** The quickest answer to a batch, which stands for the distance to the database. */
    private long roundTripNanos = Long.MAX_VALUE;

    private long seenHead;
    private long polledHead;
    private long nextSweep = System.nanoTime();
    // A move may have left rows below the low-water mark, and no later row may overtake them.
    private boolean sweeping = true;
    private @Nullable Long scheduledAt;

    public Sequencer(
            Store store,
            SequencerQueue queue,
            Messages messages,
            List<Lanes> lanes,
            LogTail tail,
            Polling polling,
            ConsistencyCheck consistency) {
        this.store = store.log();
        this.tenantPositions = store.tenantPositions();
        this.queue = queue;
        this.messages = messages;
        this.lanes = lanes;
        this.subscriptions =
                lanes.stream().flatMap(kind -> kind.subscriptions().stream()).toList();
        this.tail = tail;
        this.polling = polling;
        this.consistency = consistency;
        queue.add(Task.POLL, Duration.ZERO);
    }

    /** For callers without a loop. Moves to the log all that was committed before this call, and returns the last result. */
    public static LogStore.Sequenced drain(Store store, RetryingSession session, Messages messages)
            throws SQLException {
        BatchSize size = new BatchSize(MOST_EVENTS);
        while (true) {
            LogStore.Sequenced result = session.run(
                    size,
                    connection -> store.log()
                            .sequence(connection, 0, List.of(), true, limit(size, MOST_BYTES), messages.events(), false)
                            .result());
            store.tenantPositions().note(session.connection(), result);
            if (!result.unfinished()) {
                return result;
            }
            if (!result.lockTaken()) {
                size.succeeded();
            }
        }
    }

    /** For callers without a loop. Moves the scheduled events that are due to the outbox. */
    public static void publishAllDue(LogStore store, RetryingSession session) throws SQLException {
        BatchSize size = new BatchSize(MOST_DUE_EVENTS);
        while (session.run(size, connection -> store.publishDue(connection, limit(size, MOST_DUE_BYTES))) > 0) {
            size.succeeded();
        }
    }

    @Override
    public void sequence(Connection connection) throws SQLException {
        SequencerQueue.Published published = queue.takePublished();
        long began = System.nanoTime();
        LogStore.Sequenced result = moveBatch(connection, published.tickets());
        long took = System.nanoTime() - began;
        queue.looked(published, result.open());

        Map<String, Long> arrivals = result.arrivals();
        if (arrivals != null) {
            lanes.forEach(kind -> kind.arrived(arrivals));
        }
        if (arrivals == null || result.head() - polledHead > EVENTS_PER_POLL) {
            queue.add(Task.POLL, Duration.ZERO);
        }
        pace(result, took);
        reached(result.head());
        boolean publishedHere = published.commits() > 0 || !published.tickets().isEmpty();
        if (noteScheduled(result.scheduledIn()) && publishedHere) {
            queue.tellOthers();
        }

        if (result.unfinished()) {
            queue.add(Task.SEQUENCE, result.lockTaken() ? lockTaken.next() : Duration.ZERO);
        } else {
            sweeping = false;
            lockTaken.reset();
        }
        tenantPositions.note(connection, result);
    }

    @Override
    public void poll(Connection connection) throws SQLException {
        boolean sweep = System.nanoTime() - nextSweep >= 0;
        Duration longest = polling.longestInterval();
        LogStore.Poll poll =
                shrinkOnFailure(window, () -> store.poll(connection, subscriptions, sweep, longest, window.get()));
        window.succeeded();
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
            queue.add(Task.SEQUENCE, Duration.ZERO);
        }
        if (consistency.runIfDue(connection, poll.head())) {
            nextSweep = System.nanoTime();
            queue.pollEverywhere();
        }
        queue.rest(Task.POLL, POLL_REST);
        queue.add(Task.POLL, polling.nextPoll(poll, longest));
    }

    @Override
    public boolean delivers() {
        return !subscriptions.isEmpty() || scheduledAt != null;
    }

    /** The batch that follows moves these events on, and finds out when the next is due. */
    @Override
    public void publishDue(Connection connection) throws SQLException {
        boolean moved =
                shrinkOnFailure(dueSize, () -> store.publishDue(connection, limit(dueSize, MOST_DUE_BYTES))) > 0;
        if (moved) {
            dueSize.succeeded();
        }
        queue.rest(Task.PUBLISH_DUE, moved ? Duration.ZERO : KEY_BUSY_REST);
        queue.add(Task.SEQUENCE, Duration.ZERO);
    }

    private LogStore.Sequenced moveBatch(Connection connection, List<Long> tickets) throws SQLException {
        LogStore.Limit limit = limit(size, MOST_BYTES);
        // What is fetched does not shrink with the batch, so a batch that had to shrink goes without.
        boolean fetching = tail.isWanted() && limit.events() == MOST_EVENTS;
        LogStore.Fetch fetch = shrinkOnFailure(
                size,
                () -> store.sequence(connection, seenHead, tickets, sweeping, limit, messages.events(), fetching));
        if (!fetch.result().lockTaken()) {
            size.succeeded();
        }
        tail.extend(fetch.events(), fetch.result().head());
        return fetch.result();
    }

    /**
     * Fewer and larger batches relieve a database with no time to spare, so a busy sequencer rests in proportion to
     * what the server spent. Time on the network costs the server nothing, and does not count. Other nodes' events do
     * count, or nodes that share the work would each think the database idle.
     */
    private void pace(LogStore.Sequenced result, long tookNanos) {
        roundTripNanos = Math.min(roundTripNanos, tookNanos);
        boolean backlog = result.unfinished() && !result.lockTaken();
        if (!backlog && result.head() - seenHead >= BUSY) {
            long rest = REST_PER_WORK * (tookNanos - roundTripNanos);
            queue.rest(Task.SEQUENCE, Duration.ofNanos(Math.max(LEAST_REST_NANOS, Math.min(MOST_REST_NANOS, rest))));
        }
    }

    /** The loop tries again, after a pause and on another connection. */
    private <T> T shrinkOnFailure(BatchSize batch, Call<T> call) throws SQLException {
        try {
            return call.run();
        } catch (SQLException | RuntimeException | Error e) {
            batch.failed();
            // That connection may lead to a server that is further away.
            roundTripNanos = Long.MAX_VALUE;
            throw e;
        }
    }

    private static LogStore.Limit limit(BatchSize size, int mostBytes) {
        return new LogStore.Limit(size.get(), size.scale(mostBytes));
    }

    private void reached(long head) {
        if (head != seenHead) {
            polling.sawEvents();
        }
        polling.feed().looked(head != seenHead);
        seenHead = head;
        if (!subscriptions.isEmpty()) {
            polling.nextLook().ifPresent(wait -> queue.add(Task.SEQUENCE, wait));
        }
    }

    /** Returns whether the next scheduled event is now due clearly sooner than was known. */
    private boolean noteScheduled(@Nullable Duration dueIn) {
        Long before = scheduledAt;
        Long at = dueIn == null ? null : System.nanoTime() + dueIn.toNanos();
        scheduledAt = at;
        if (dueIn != null) {
            queue.add(Task.PUBLISH_DUE, dueIn);
        }
        return at != null && (before == null || before - at > KEY_BUSY_REST.toNanos());
    }
}
