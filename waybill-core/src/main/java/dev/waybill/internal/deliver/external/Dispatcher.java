package dev.waybill.internal.deliver.external;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.Threads;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LeaseStore;
import dev.waybill.internal.store.LeaseStore.Ending;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.RetryStore;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One external listener's thread. Each round records the calls that have ended, renews the leases of the others, and
 * leases more. Times are nanoseconds since it was made.
 */
final class Dispatcher {

    private static final long NEVER = Long.MAX_VALUE;
    private static final int MAX_LEASED_AT_ONCE = 500;
    /** For events that are due and could not be had: another node is leasing them, or they wait for their turn. */
    private static final Duration LOOK_AGAIN = Duration.ofMillis(20);

    /** What is due within a lease may be another node's call. Nothing need announce that it has failed. */
    private static final Duration WATCH = Duration.ofSeconds(1);

    final ExternalSubscription subscription;
    final Calls calls;
    final Trouble trouble;
    final OutageTracker outages;
    final Thread thread = Threads.factory("dispatcher").newThread(this::run);
    private final LeaseStore store;
    private final RetryStore retries;
    private final Connections connections;
    private final DeliveryPipeline pipeline;
    private final Runnable pendingChanged;
    private final Consumer<String> pause;
    private final LaneRef lane;
    private final long origin = System.nanoTime();
    private final Judge judge;
    private final RateLimit rate;
    private final Backoff outage = Backoff.forOutage();
    private final List<Ending> unrecorded = new ArrayList<>();
    private final AtomicBoolean logHasMore = new AtomicBoolean();
    private final AtomicLong dueAt = new AtomicLong(NEVER);
    private volatile boolean stopping;
    private @Nullable Long unansweredLease;
    private boolean mustPause;
    private boolean nothingDue = true;
    private boolean probeWithRetry;
    private long renewAt = NEVER;

    Dispatcher(int id, ExternalSubscription subscription, ExternalWorkers.Context context, Calls.Runners runners) {
        this.subscription = subscription;
        this.store = context.store();
        this.retries = context.retries();
        this.connections = context.connections();
        this.pipeline = context.pipeline();
        this.pendingChanged = context.pendingChanged();
        this.lane = new LaneRef(id, 0, subscription.routes().patterns(), subscription.ordered());
        this.calls = new Calls(runners, this::wake);
        this.outages = new OutageTracker(subscription.name(), subscription.retry(), true, this::now);
        outages.expectMarks();
        this.judge = new Judge(subscription, outages, context.pipeline().observers(), () -> mustPause = true);
        this.pause = context.pause();
        this.rate = new RateLimit(subscription.spacing(), 0);
        this.trouble = new Trouble("deliver to the listener " + subscription.name());
    }

    void logMayHaveMore() {
        logHasMore.set(true);
        wake();
    }

    void dueIn(Duration delay) {
        lookIn(delay);
        wake();
    }

    /** It leases no more, and ends once its calls have ended and are recorded. */
    void stop() {
        stopping = true;
        wake();
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    private void run() {
        while (!Thread.currentThread().isInterrupted()) {
            judgeEnded();
            boolean mustRecord = mustPause || !unrecorded.isEmpty() || unansweredLease != null;
            if (stopping && !mustRecord && calls.isIdle()) {
                return;
            }
            long wait = mustRecord ? 0 : Math.min(renewAt, leaseAt()) - now();
            if (wait > 0) {
                LockSupport.parkNanos(wait);
            } else {
                tryRound();
            }
        }
    }

    private void tryRound() {
        try {
            try (Session session = connections.open(Connections.PATIENCE)) {
                session.workOrDestroy(this::round);
            }
            if (mustPause) {
                // It borrows a connection of its own, so not before this one is back.
                pause.accept(subscription.name());
                mustPause = false;
            }
            trouble.succeeded();
            outage.reset();
        } catch (SQLException | RuntimeException | Error e) {
            trouble.failed(e);
            logMayHaveMore();
            dueIn(Duration.ZERO);
            try {
                TimeUnit.NANOSECONDS.sleep(outage.next().toNanos());
            } catch (InterruptedException stop) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void judgeEnded() {
        calls.takeEnded().forEach(call -> unrecorded.add(judge.afterCall(call)));
    }

    /** Getting the connection may have taken long, and so may the lane's lock. Leases are renewed after each. */
    private void round(Connection connection) throws SQLException {
        renewIfDue(connection);
        if (unansweredLease != null) {
            store.undoLease(connection, lane, unansweredLease);
            unansweredLease = null;
        }
        judgeEnded();
        boolean recorded = !unrecorded.isEmpty();
        if (recorded) {
            store.end(connection, lane, unrecorded);
            if (unrecorded.stream().anyMatch(ending -> ending.end() == LeaseStore.End.DUE)) {
                pendingChanged.run();
            }
            unrecorded.clear();
            dueAt.set(0);
        }
        releaseAfterOutage(connection);
        if (now() >= leaseAt()) {
            takeIn(connection);
            chooseProbe(connection);
            renewIfDue(connection);
            if (lease(connection) && recorded) {
                pendingChanged.run();
            }
        }
    }

    private void renewIfDue(Connection connection) throws SQLException {
        long asked = now();
        if (asked >= renewAt) {
            List<Attempt> held = Stream.concat(
                            calls.attempts().stream(), unrecorded.stream().map(Ending::attempt))
                    .toList();
            if (!held.isEmpty()) {
                store.renew(connection, lane, held, subscription.lease());
            }
            renewAt = held.isEmpty() ? NEVER : asked + subscription.lease().toNanos() / 3;
        }
    }

    /**
     * Only when nothing is due, so that the pending table does not copy a whole backlog; or with each probe, since
     * newer events may show that there is no outage.
     */
    private void takeIn(Connection connection) throws SQLException {
        if ((nothingDue || outages.isReportedDown() || isProbing())
                && logHasMore.getAndSet(false)
                && store.takeIn(connection, lane)) {
            logHasMore.set(true);
        }
    }

    private void releaseAfterOutage(Connection connection) throws SQLException {
        if (outages.owesRelease()) {
            int released = retries.release(connection, lane.subscription(), judge.settlingTime());
            if (released < RetryStore.RELEASED_AT_ONCE) {
                outages.released();
            }
            if (released > 0) {
                dueAt.set(0);
                pendingChanged.run();
            }
        }
    }

    /**
     * In their order, slow probes would take long to reach a sound event behind many bad ones. So they take the newest
     * event and the newest retry in turn.
     */
    private void chooseProbe(Connection connection) throws SQLException {
        if (isProbing()) {
            retries.moveNewestToFront(connection, lane.subscription(), probeWithRetry);
            probeWithRetry = !probeWithRetry;
        }
    }

    /** Only suspects are counted. They come one at a time, so the takeover of many calls takes no longer. */
    private Map<Attempt, Integer> countUnfinished(Connection connection, List<Lease> leases) throws SQLException {
        Map<Attempt, Integer> inARow = new HashMap<>();
        for (Lease lease : leases) {
            if (lease.suspect()) {
                inARow.put(
                        lease.attempt(),
                        retries.countUnfinished(connection, lane.subscription(), lease.attempt(), lease.number() - 1));
            }
        }
        return inARow;
    }

    /** Returns whether an event is due that only another node can handle. */
    private boolean lease(Connection connection) throws SQLException {
        int wanted = Math.min(Math.min(room(), rate.allowed(now())), MAX_LEASED_AT_ONCE);
        long token = ThreadLocalRandom.current().nextLong();
        long asked = now();
        dueAt.set(NEVER);
        unansweredLease = token;
        LeaseStore.Leased leased = store.lease(
                connection,
                lane,
                new LeaseStore.Demand(
                        wanted, calls.roomInBytes(), calls.admitsSuspect(asked), token, subscription.lease()));
        pipeline.expect(connection, leased.leases().stream().map(Lease::event));
        Map<Attempt, Integer> unfinished = countUnfinished(connection, leased.leases());

        Duration next = leased.nextDueIn();
        nothingDue = next == null || !next.isZero() || leased.leases().isEmpty();
        if (next != null) {
            lookIn(next.isZero() && leased.leases().isEmpty() ? LOOK_AGAIN : next);
        }
        if (stopping || !stillHolds(connection, leased.leases(), asked)) {
            dueAt.set(0);
        } else {
            unansweredLease = null;
            leased.leases().forEach(lease -> start(lease, unfinished.getOrDefault(lease.attempt(), 0), asked));
        }
        if (next == null && calls.isIdle()) {
            // With nothing left to probe with, the belief would only go stale.
            outages.caughtUp(0);
        }
        return leased.dueForOthers();
    }

    /**
     * After a pause these may have been taken over, and then must not be sent behind the other node's back. Or too
     * little may be left of them to cover their calls.
     */
    private boolean stillHolds(Connection connection, List<Lease> leases, long asked) throws SQLException {
        if (leases.isEmpty() || isFresh(asked)) {
            return true;
        }
        long renewed = now();
        List<Attempt> attempts = leases.stream().map(Lease::attempt).toList();
        return store.renew(connection, lane, attempts, subscription.lease()) == attempts.size() && isFresh(renewed);
    }

    private boolean isFresh(long asked) {
        return now() - asked
                < Math.min(subscription.lease().toNanos() / 2, ExternalSubscription.TIME_TO_START.toNanos());
    }

    private void lookIn(Duration untilDue) {
        boolean watch = untilDue.compareTo(WATCH) > 0 && untilDue.compareTo(subscription.lease()) <= 0;
        dueAt.accumulateAndGet(now() + (watch ? WATCH : untilDue).toNanos(), Math::min);
    }

    private void start(Lease lease, int unfinishedInARow, long asked) {
        Ending withoutCall = judge.beforeCall(lease, unfinishedInARow);
        if (withoutCall != null) {
            unrecorded.add(withoutCall);
            return;
        }
        rate.used(now());
        renewAt = Math.min(renewAt, asked + subscription.lease().toNanos() / 3);
        calls.start(
                new Call(lane.subscription(), subscription, lease, judge.maySend(lease), now(), calls::ended),
                subscription.timeout(),
                subscription.lease());
    }

    private long leaseAt() {
        if (stopping || mustPause || room() == 0) {
            return NEVER;
        }
        long workAt = nothingDue && logHasMore.get() ? 0 : dueAt.get();
        return Math.max(Math.max(workAt, judge.askedToWaitUntil()), Math.max(rate.nextAt(), outages.nextProbeAt()));
    }

    private int room() {
        return calls.room(isProbing() ? 1 : subscription.concurrency());
    }

    private boolean isProbing() {
        return outages.nextProbeAt() > 0;
    }

    private long now() {
        return System.nanoTime() - origin;
    }
}
