package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.deliver.policy.AttemptOutcome;
import dev.waybill.internal.deliver.policy.BusyTenants;
import dev.waybill.internal.deliver.policy.Decision;
import dev.waybill.internal.deliver.policy.Failures;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.deliver.policy.RetryPolicy;
import dev.waybill.internal.deliver.relay.Link;
import dev.waybill.internal.deliver.relay.Shipment;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.TransactionalSubscription;
import dev.waybill.internal.testkit.ManualDelivery.FailedGroup;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What a node remembers about a lane from one run to the next. Only the current run touches it, unless a field says so. */
final class Lane {

    /** It bounds how long a relay takes to resume after its broker's outage. */
    private static final Duration LONGEST_PROBE_PAUSE = Duration.ofSeconds(5);

    /** So many events ahead are no passing burst, and a busy tenant gets its lane at once. */
    private static final int FAR_BEHIND = 10_000;

    /**
     * What a subscription's lanes on one node share.
     *
     * @param link null unless it is a relay
     */
    record Common(
            int id,
            Subscription subscription,
            Failures failures,
            @Nullable Link link,
            ConflictLock conflicts) {

        static Common of(
                int id, Subscription subscription, DeliveryPipeline pipeline, Executor threads, boolean infers) {
            RelaySubscription relay = subscription instanceof RelaySubscription it ? it : null;
            RetryPolicy policy = new RetryPolicy(
                    subscription.retry(),
                    relay == null ? null : relay.maxOutage(),
                    LONGEST_PROBE_PAUSE,
                    RetryPolicy.OnUnknown.REPEAT,
                    Duration.ZERO);
            OutageTracker outages =
                    new OutageTracker(subscription.name(), subscription.retry(), infers, OutageTracker.realTime());
            return new Common(
                    id,
                    subscription,
                    new Failures(subscription.name(), policy, outages, pipeline.observers(), pipeline.tenancy()),
                    relay == null ? null : new Link(relay, threads, pipeline),
                    new ConflictLock());
        }
    }

    final Common common;
    final Subscription subscription;
    final OutageTracker outages;
    final LaneRef ref;
    final PageReader reader;
    final GroupSize groupSize;
    final Caution caution = new Caution();
    final GroupFailures groupFailures = new GroupFailures();
    final Splits splits;
    final Trouble trouble;
    final Backoff databaseOutage = Backoff.forOutage();
    /** One lost connection is an accident. */
    final Excuses outageExcuses = new Excuses(2);
    /** Deadlocks and serialisation failures are ordinary under load, and usually gone on the next try. */
    final Excuses conflictExcuses = new Excuses(20);

    /** Whether it may have split or merged unannounced. It is set beforehand, since the answer can be lost. */
    boolean reshaped;

    private final BusyTenants busyTenants = new BusyTenants();

    /** Pages overlap, and each event is counted once. */
    private long countedThrough;

    private final NavigableSet<Long> appliedEarly = new TreeSet<>();

    /** The stamp that the last run left. While the lane still has it, what that run knew holds. */
    long leftStamp;

    /** False under the test kit. */
    boolean maySplit = true;

    /** Whether a backlog of a tenant that has its own lane may lie ahead. */
    boolean mayLeap;

    /** Set by the scheduler, after a poll. */
    volatile boolean mayMerge;

    /** The error of a listener that overran, which the thread that abandoned its run leaves for the next one. */
    volatile @Nullable String timeout;

    /** A node that stops records it, once the last run has ended. */
    volatile @Nullable OpenAttempt attempt;

    Lane(Common common, int number) {
        this.common = common;
        this.subscription = common.subscription();
        this.outages = common.failures().outages();
        this.ref = new LaneRef(common.id(), number, subscription.routes().patterns(), subscription.ordered());
        this.reader = new PageReader(ref, subscription.routes());
        this.groupSize = new GroupSize(
                subscription instanceof TransactionalSubscription listener
                        ? listener.maxGroup()
                        : Shipment.MAX_PAGE_EVENTS);
        this.splits = new Splits(groupSize.max() > 1);
        this.trouble = new Trouble("deliver to the listener " + subscription.name());
    }

    boolean isRelay() {
        return common.link() != null;
    }

    /** The events ahead of the page's cursor that this node's groups are known to have applied. */
    Set<Long> appliedEarly(Page page) {
        Page.Cursor cursor = page.cursor();
        appliedEarly
                .headSet(cursor.stamp().value() == leftStamp ? cursor.position() : Long.MAX_VALUE, true)
                .clear();
        return appliedEarly;
    }

    /** Learns what a page from the database shows of the log ahead, and of the lane's pending events. */
    void saw(Page page) {
        // With one slot, all events keep their order, which parking them would not.
        mayLeap |= page.fromLog()
                && page.more()
                && page.entries().size() < reader.events()
                && page.cursor().slots() != 1
                && !page.cursor().tenants().without().isEmpty();
        OpenAttempt open = attempt;
        // A call that seemed to fail may have committed.
        if (open != null && open.entry().position() <= page.cursor().position() && page.dueIn() == null) {
            attempt = null;
        }
        if (page.dueIn() == null && page.entries().isEmpty()) {
            outages.caughtUp(ref.number());
        }
        boolean unseen = page.dueIn() != null && outages.lastSuccessBegan() == Long.MIN_VALUE;
        if (unseen || page.entries().stream().anyMatch(entry -> entry.outage() != null && entry.attempts() > 0)) {
            outages.expectMarks();
        }
    }

    /** The tenant that should get a lane of its own, now that this page has been read. With one slot, all keep their order. */
    @Nullable
    String busyTenant(Page page) {
        if (!page.fromLog() || !ref.isShared() || page.cursor().slots() == 1) {
            return null;
        }
        if (!page.more()) {
            busyTenants.reset();
            countedThrough = 0;
            return null;
        }
        for (Page.Entry entry : page.entries()) {
            if (entry.position() > countedThrough) {
                busyTenants.count(entry.event().mark().name(), 1);
            }
        }
        countedThrough = Math.max(countedThrough, page.through());
        Stamp.Anchor head = page.cursor().stamp().anchor();
        boolean far = head != null && head.position() - page.through() > FAR_BEHIND;
        return busyTenants.behind(System.nanoTime()) || far ? busyTenants.take() : null;
    }

    /** A listener that waits on a silent network looks like one that hangs, except that the database is gone too. */
    void timedOut(String error, boolean databaseAnswers) {
        timeout = null;
        OpenAttempt open = attempt;
        if (open == null) {
            groupFailed(groupSize.last(), groupSize.last(), error);
        } else if (databaseAnswers || !outageExcuses.grant(open.entry().position())) {
            attempt = open.failed(AttemptOutcome.of(AttemptOutcome.Kind.ERROR, error));
            // Its event must come first, or the next attempt would take the place of this one.
            reader.readPendingFirst(open.pending());
        }
    }

    /** For a failure that is the listener's, and not a conflict or an outage. */
    void groupFailed(int events, int suspects, String error) {
        groupSize.failed(suspects);
        groupFailures.add(new FailedGroup(subscription.name(), events, error));
    }

    boolean hasCountedAttempt() {
        OpenAttempt open = attempt;
        return open != null && open.counted() != null;
    }

    /** Ends the open attempt or takes it back, if the database has counted it. That needs no lock. */
    void recordAttempt(LaneStore store, Connection connection) throws SQLException {
        OpenAttempt open = attempt;
        if (open == null || open.counted() == null) {
            return;
        }
        if (open.failure() == null) {
            store.refundAttempt(connection, ref, open.counted());
        } else {
            Page.Entry entry = open.entry();
            Decision decision = common.failures()
                    .decide(new Failures.Failure(
                            ref.number(),
                            entry.event(),
                            open.number(),
                            open.began(),
                            entry.outage(),
                            false,
                            open.failure()));
            store.endAttempt(connection, ref, open.counted(), decision.delay(), decision.mark(), decision.error());
            common.failures().report(entry.event(), open.number(), decision);
        }
        attempt = null;
    }
}
