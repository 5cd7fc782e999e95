package dev.waybill.internal.deliver.external;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.Threading;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.deliver.policy.BusyTenants;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LeaseStore;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.LeaseStore.Settlement;
import dev.waybill.internal.store.LogStore.LaneState;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.RetryStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One external listener's work in one database. Each round records the calls that have ended, renews the leases of the
 * others, and leases more from the lane whose turn it is. Times are nanoseconds since it was made.
 */
final class Dispatcher {

    /** For events that are due and could not be had: another node is leasing them, or they wait for their turn. */
    private static final Duration LOOK_AGAIN = Duration.ofMillis(20);

    /** What is due within a lease may be another node's call. Nothing need announce that it has failed. */
    private static final Duration WATCH = Duration.ofSeconds(1);

    private static final Page.Limits TO_MERGE = new Page.Limits(false, Leases.MAX_BATCH, 0, 0, Leases.MAX_SCANNED);

    final ExternalSubscription subscription;
    final Calls calls;
    final Trouble trouble;
    final OutageTracker outages;
    final Loop loop;

    private final int id;
    private final ExternalWorkers.Context context;
    private final Store store;
    private final long origin = System.nanoTime();
    private final Turns turns;
    private final Leases leases;
    private final Outcomes outcomes;
    private final Allowance allowance;
    private final Runnable wake;
    private final BusyTenants busyTenants = new BusyTenants();
    private final Backoff outage = Backoff.forOutage();
    private volatile boolean stopping;
    private boolean mustPause;
    private boolean probeWithRetry;
    private boolean sawTenants;
    private long restUntil;

    Dispatcher(
            int id,
            ExternalSubscription subscription,
            ExternalWorkers.Context context,
            Calls.Runners runners,
            Threading threading,
            Allowance allowance) {
        LaneRef shared = new LaneRef(id, 0, subscription.routes().patterns(), subscription.ordered());
        this.id = id;
        this.subscription = subscription;
        this.context = context;
        this.store = context.store();
        this.allowance = allowance;
        this.loop = threading.loop("dispatcher", this::step);
        this.wake = loop::wake;
        this.turns = new Turns(shared);
        this.calls = new Calls(runners, wake);
        this.outages = new OutageTracker(subscription.name(), subscription.retry(), true, this::now);
        outages.expectMarks();
        this.leases = new Leases(store.leases(), shared, subscription, this::now, this::lookEverywhere);
        this.outcomes = new Outcomes(subscription, outages, context.pipeline(), () -> mustPause = true);
        this.trouble = new Trouble("deliver to the listener " + subscription.name());
    }

    void start() {
        allowance.countDispatchers(1);
        loop.start();
    }

    void logMayHaveMore() {
        turns.forEach(lane -> lane.logHasMore.set(true));
        wake.run();
    }

    /** Takes all of the subscription's lanes. Each has the time at which the next event of any is due. */
    void polled(List<LaneState> lanes) {
        turns.polled(lanes, now());
        Duration dueIn = lanes.get(0).dueIn();
        if (dueIn != null) {
            turns.forEach(lane -> lookIn(lane, dueIn));
        } else if (lanes.stream().noneMatch(LaneState::behind)) {
            outages.caughtUp(0);
        }
        wake.run();
    }

    /** It leases no more, and ends once its calls have ended and are recorded. */
    void stop() {
        stopping = true;
        wake.run();
    }

    private long step() {
        settleEnded();
        boolean mustRecord = mustPause || leases.mustRecord();
        if (stopping && !mustRecord && calls.isIdle()) {
            allowance.forget(wake);
            allowance.countDispatchers(-1);
            return Loop.DONE;
        }
        long wait = Math.max(restUntil, mustRecord ? 0 : Math.min(leases.renewAt(), leaseAt())) - now();
        if (wait <= 0) {
            tryRound();
        }
        return Math.max(0, wait);
    }

    private void tryRound() {
        try {
            try (Session session = context.connections().open(Connections.PATIENCE)) {
                session.workOrDestroy(this::round);
            }
            if (mustPause) {
                // It borrows a connection of its own, so not before this one is back.
                context.pause().accept(subscription.name());
                mustPause = false;
            }
            trouble.succeeded();
            outage.reset();
        } catch (SQLException | RuntimeException | Error e) {
            allowance.forget(wake);
            trouble.failed(e);
            lookEverywhere();
            restUntil = now() + outage.next().toNanos();
        }
    }

    private void lookEverywhere() {
        turns.forEach(lane -> lane.dueAt.set(0));
        logMayHaveMore();
    }

    private void settleEnded() {
        for (Call call : calls.takeEnded()) {
            Settlement settlement = outcomes.afterCall(call);
            call.attempts.forEach(attempt -> leases.settle(settlement.of(attempt)));
            // Its key may go on, and its tenant has room again.
            turns.of(call.lease.event().mark().name()).dueAt.set(0);
        }
    }

    /** Getting the connection may have taken long, and so may the lane's lock. Leases are renewed after each. */
    private void round(Connection connection) throws SQLException {
        leases.renewIfDue(connection, calls);
        settleEnded();
        boolean recorded = leases.mustRecord();
        if (recorded && leases.record(connection)) {
            context.pendingChanged().run();
        }
        releaseAfterOutage(connection);
        Turns.Lane lane = leaseAt() <= now() ? turns.next(now()) : null;
        if (lane != null && !reshape(connection, lane)) {
            lane.dueAt.set(0);
            boolean logHasMore = takeIn(connection, lane);
            chooseProbe(connection);
            leases.renewIfDue(connection, calls);
            int wanted = Math.min(room(), allowance.ask(wake));
            if (wanted > 0 && lease(connection, lane, wanted, logHasMore) && recorded) {
                context.pendingChanged().run();
            }
        }
    }

    /** Gives a busy tenant its own lane, or takes that back. Returns whether it has. */
    private boolean reshape(Connection connection, Turns.Lane lane) throws SQLException {
        boolean changed = lane.mayMerge.getAndSet(false) && store.laneChanges().merge(connection, lane.ref, TO_MERGE);
        if (lane.ref.isShared() && sawTenants && lane.behind && (lane.leftMore || busyTenants.behind(now()))) {
            lane.leftMore = false;
            store.limits().sampleDue(connection, lane.ref).forEach(busyTenants::count);
            String tenant = busyTenants.take();
            busyTenants.reset();
            changed |= tenant != null && store.laneChanges().splitOff(connection, lane.ref, tenant);
            lane.nothingDue |= changed;
        }
        if (changed) {
            lookEverywhere();
            context.pollEverywhere().run();
        }
        return changed;
    }

    /**
     * Only when nothing is due, so that the pending table does not copy a whole backlog; or with each probe, since
     * newer events may show that there is no outage. Returns whether it has stopped short of the log's end.
     */
    private boolean takeIn(Connection connection, Turns.Lane lane) throws SQLException {
        if (!(lane.nothingDue || outages.isReportedDown() || isProbing()) || !lane.logHasMore.getAndSet(false)) {
            return false;
        }
        lane.leftMore = leases.takeIn(connection, lane.ref);
        if (!lane.leftMore) {
            turns.reachedHead(lane, now());
            return false;
        }
        lane.logHasMore.set(true);
        if (lane.ref.isShared() && !turns.hasOnlyShared()) {
            store.laneChanges().leap(connection, lane.ref);
        }
        return true;
    }

    private void releaseAfterOutage(Connection connection) throws SQLException {
        if (outages.owesRelease()) {
            int released = store.retries().release(connection, id, outcomes.policy.settlingTime());
            if (released < RetryStore.RELEASED_AT_ONCE) {
                outages.released();
            }
            if (released > 0) {
                turns.forEach(lane -> lane.dueAt.set(0));
                context.pendingChanged().run();
            }
        }
    }

    /**
     * In their order, slow probes would take long to reach a sound event behind many bad ones. So they take the newest
     * event and the newest retry in turn.
     */
    private void chooseProbe(Connection connection) throws SQLException {
        if (isProbing()) {
            store.retries().moveNewestToFront(connection, id, probeWithRetry);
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
                        store.retries().countUnfinished(connection, id, lease.attempt(), lease.number() - 1));
            }
        }
        return inARow;
    }

    /** Returns whether an event is due that only another node can handle. */
    private boolean lease(Connection connection, Turns.Lane lane, int wanted, boolean logHasMore) throws SQLException {
        TenantLimits limits =
                subscription.hasTenantLimit() ? new TenantLimits(store.limits(), lane.ref, subscription) : null;
        lane.dueAt.set(Turns.NEVER);
        LeaseStore.Leased leased =
                leases.take(connection, lane.ref, wanted, calls.roomInBytes(), calls.admitsSuspect(now()), limits);
        List<Lease> taken = leased.leases();
        context.pipeline().expect(connection, taken.stream().map(Lease::event));
        // Waiting for another database would use up the leases. Each call then reads its own keys.
        if (context.pipeline().hasKeysAtHand() && !subscription.terms().keepSealed()) {
            context.pipeline().fetchKeys(connection, taken.stream().map(Lease::event));
        }
        Map<Attempt, Integer> unfinished = countUnfinished(connection, taken);
        planNext(lane, leased, limits, logHasMore);
        if (stopping || !leases.keep(connection, taken, () -> allowance.confirm(wake, taken.size()))) {
            lane.dueAt.set(0);
        } else {
            for (Lease lease : taken) {
                start(lane, leases.remember(lease), unfinished.getOrDefault(lease.attempt(), 0));
            }
        }
        allowance.giveBack(wake);
        if (leased.nextDueIn() == null && calls.isIdle() && turns.hasOnlyShared()) {
            // With nothing left to probe with, the belief would only go stale.
            outages.caughtUp(0);
        }
        return leased.dueForOthers();
    }

    private void planNext(
            Turns.Lane lane, LeaseStore.Leased leased, @Nullable TenantLimits limits, boolean logHasMore) {
        Duration next = leased.nextDueIn();
        boolean gotNone = leased.leases().isEmpty();
        lane.behind = next != null && next.isZero();
        // Behind events that their tenants' limits hold back, the shared lane may have other tenants' that can go.
        boolean looksFurther = gotNone && (limits == null || lane.ref.isShared());
        lane.nothingDue = !lane.behind || looksFurther;
        if (lane.behind && gotNone) {
            lookIn(lane, limits == null ? LOOK_AGAIN : limits.untilATenantsCall());
        } else if (next != null) {
            lookIn(lane, next);
        }
        // A turn is not spent by passing over busy tenants' events.
        if (!(gotNone && logHasMore && lane.ref.isShared())) {
            turns.hadTurn(lane);
        }
        if (lane.ref.isShared() && !lane.behind) {
            busyTenants.reset();
        }
    }

    private void lookIn(Turns.Lane lane, Duration untilDue) {
        boolean watch = untilDue.compareTo(WATCH) > 0 && untilDue.compareTo(subscription.lease()) <= 0;
        lane.dueAt.accumulateAndGet(now() + (watch ? WATCH : untilDue).toNanos(), Math::min);
    }

    private void start(Turns.Lane lane, Lease lease, int unfinishedInARow) {
        sawTenants |= !lease.event().mark().isNone();
        if (calls.join(lease)) {
            return;
        }
        Settlement withoutCall = outcomes.withoutCall(lease, unfinishedInARow);
        if (withoutCall != null) {
            leases.settle(withoutCall);
            lane.dueAt.set(0);
            return;
        }
        allowance.began();
        Call call = new Call(id, subscription, lease, outcomes.maySend(lease), now(), ended -> {
            allowance.ended();
            calls.ended(ended);
        });
        calls.start(call, subscription.timeout(), subscription.lease());
    }

    /** If only the node's allowance stands in the way, this puts the dispatcher in line for it. */
    private long leaseAt() {
        long at = stopping || mustPause || room() == 0
                ? Turns.NEVER
                : Math.max(
                        Math.max(turns.workAt(), restUntil),
                        Math.max(outcomes.askedToWaitUntil(), outages.nextProbeAt()));
        if (at > now()) {
            allowance.giveBack(wake);
            return at;
        }
        return allowance.ask(wake) > 0 ? at : now() + allowance.nanosToWait();
    }

    private int room() {
        return calls.room(isProbing() ? 1 : subscription.nodeLimit().concurrency());
    }

    private boolean isProbing() {
        return outages.nextProbeAt() > 0;
    }

    private long now() {
        return System.nanoTime() - origin;
    }
}
