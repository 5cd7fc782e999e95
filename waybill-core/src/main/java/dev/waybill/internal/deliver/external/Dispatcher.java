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
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.LeaseStore.Settlement;
import dev.waybill.internal.store.RetryStore;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * One external listener's thread. Each round records the calls that have ended, renews the leases of the others, and
 * leases more. Times are nanoseconds since it was made.
 */
final class Dispatcher {

    private static final long NEVER = Long.MAX_VALUE;
    /** For events that are due and could not be had: another node is leasing them, or they wait for their turn. */
    private static final Duration LOOK_AGAIN = Duration.ofMillis(20);

    /** What is due within a lease may be another node's call. Nothing need announce that it has failed. */
    private static final Duration WATCH = Duration.ofSeconds(1);

    final ExternalSubscription subscription;
    final Calls calls;
    final Trouble trouble;
    final OutageTracker outages;
    final Thread thread = Threads.factory("dispatcher").newThread(this::run);
    private final RetryStore retries;
    private final Connections connections;
    private final DeliveryPipeline pipeline;
    private final Runnable pendingChanged;
    private final Consumer<String> pause;
    private final LaneRef lane;
    private final long origin = System.nanoTime();
    private final Leases leases;
    private final Outcomes outcomes;
    private final RateLimit rate;
    private final Backoff outage = Backoff.forOutage();
    private final AtomicBoolean logHasMore = new AtomicBoolean();
    private final AtomicLong dueAt = new AtomicLong(NEVER);
    private volatile boolean stopping;
    private boolean mustPause;
    private boolean nothingDue = true;
    private boolean probeWithRetry;

    Dispatcher(int id, ExternalSubscription subscription, ExternalWorkers.Context context, Calls.Runners runners) {
        this.subscription = subscription;
        this.retries = context.retries();
        this.connections = context.connections();
        this.pipeline = context.pipeline();
        this.pendingChanged = context.pendingChanged();
        this.lane = new LaneRef(id, 0, subscription.routes().patterns(), subscription.ordered());
        this.calls = new Calls(runners, this::wake);
        this.outages = new OutageTracker(subscription.name(), subscription.retry(), true, this::now);
        outages.expectMarks();
        this.leases = new Leases(context.store(), lane, subscription, this::now, this::lookEverywhere);
        this.outcomes = new Outcomes(subscription, outages, context.pipeline().observers(), () -> mustPause = true);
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
            settleEnded();
            boolean mustRecord = mustPause || leases.mustRecord();
            if (stopping && !mustRecord && calls.isIdle()) {
                return;
            }
            long wait = mustRecord ? 0 : Math.min(leases.renewAt(), leaseAt()) - now();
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
            lookEverywhere();
            try {
                TimeUnit.NANOSECONDS.sleep(outage.next().toNanos());
            } catch (InterruptedException stop) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void lookEverywhere() {
        logMayHaveMore();
        dueIn(Duration.ZERO);
    }

    private void settleEnded() {
        for (Call call : calls.takeEnded()) {
            Settlement settlement = outcomes.afterCall(call);
            call.attempts.forEach(attempt -> leases.settle(settlement.of(attempt)));
        }
    }

    /** Getting the connection may have taken long, and so may the lane's lock. Leases are renewed after each. */
    private void round(Connection connection) throws SQLException {
        leases.renewIfDue(connection, calls);
        settleEnded();
        boolean recorded = leases.mustRecord();
        if (recorded) {
            dueAt.set(0);
            if (leases.record(connection)) {
                pendingChanged.run();
            }
        }
        releaseAfterOutage(connection);
        if (now() >= leaseAt()) {
            takeIn(connection);
            chooseProbe(connection);
            leases.renewIfDue(connection, calls);
            if (lease(connection) && recorded) {
                pendingChanged.run();
            }
        }
    }

    /**
     * Only when nothing is due, so that the pending table does not copy a whole backlog; or with each probe, since
     * newer events may show that there is no outage.
     */
    private void takeIn(Connection connection) throws SQLException {
        if ((nothingDue || outages.isReportedDown() || isProbing())
                && logHasMore.getAndSet(false)
                && leases.takeIn(connection)) {
            logHasMore.set(true);
        }
    }

    private void releaseAfterOutage(Connection connection) throws SQLException {
        if (outages.owesRelease()) {
            int released = retries.release(connection, lane.subscription(), outcomes.policy.settlingTime());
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
    private Map<Attempt, Integer> countUnfinished(Connection connection, List<Lease> taken) throws SQLException {
        Map<Attempt, Integer> inARow = new HashMap<>();
        for (Lease lease : taken) {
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
        int wanted = Math.min(room(), rate.allowed(now()));
        dueAt.set(NEVER);
        LeaseStore.Leased leased = leases.take(connection, wanted, calls.roomInBytes(), calls.admitsSuspect(now()));
        pipeline.expect(connection, leased.leases().stream().map(Lease::event));
        Map<Attempt, Integer> unfinished = countUnfinished(connection, leased.leases());

        Duration next = leased.nextDueIn();
        nothingDue = next == null || !next.isZero() || leased.leases().isEmpty();
        if (next != null) {
            lookIn(next.isZero() && leased.leases().isEmpty() ? LOOK_AGAIN : next);
        }
        if (stopping || !leases.keep(connection, leased.leases())) {
            dueAt.set(0);
        } else {
            for (Lease lease : leased.leases()) {
                start(leases.remember(lease), unfinished.getOrDefault(lease.attempt(), 0));
            }
        }
        if (next == null && calls.isIdle()) {
            // With nothing left to probe with, the belief would only go stale.
            outages.caughtUp(0);
        }
        return leased.dueForOthers();
    }

    private void lookIn(Duration untilDue) {
        boolean watch = untilDue.compareTo(WATCH) > 0 && untilDue.compareTo(subscription.lease()) <= 0;
        dueAt.accumulateAndGet(now() + (watch ? WATCH : untilDue).toNanos(), Math::min);
    }

    private void start(Lease lease, int unfinishedInARow) {
        if (calls.join(lease)) {
            return;
        }
        Settlement withoutCall = outcomes.withoutCall(lease, unfinishedInARow);
        if (withoutCall != null) {
            leases.settle(withoutCall);
            return;
        }
        rate.used(now());
        calls.start(
                new Call(lane.subscription(), subscription, lease, outcomes.maySend(lease), now(), calls::ended),
                subscription.timeout(),
                subscription.lease());
    }

    private long leaseAt() {
        if (stopping || mustPause || room() == 0) {
            return NEVER;
        }
        long workAt = nothingDue && logHasMore.get() ? 0 : dueAt.get();
        return Math.max(Math.max(workAt, outcomes.askedToWaitUntil()), Math.max(rate.nextAt(), outages.nextProbeAt()));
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
