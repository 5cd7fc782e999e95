package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.deliver.policy.UnfinishedAttempts;
import dev.waybill.internal.deliver.relay.Shipment;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.TransactionalSubscription;
import dev.waybill.spi.ManualDelivery.FailedGroup;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a node remembers about a lane from one turn to the next. Only the lane's current turn touches it. */
final class Lane {

    private static final int MIN_PAGE_EVENTS = 4;
    private static final int MIN_FULL_PAGE_EVENTS = 256;
    private static final int PAGE_BYTES = 2 << 20;
    private static final long SHARED_NANOS = Duration.ofSeconds(2).toNanos();

    final Subscription subscription;
    final LaneRef ref;
    /** Shared by the subscription's lanes. */
    final OutageTracker outages;

    final GroupSize groupSize;
    final GroupFailures groupFailures = new GroupFailures();
    final Backoff outage = Backoff.forOutage();
    /** Its ceiling bounds how long a lane stays idle after the node that had it dies. */
    final Backoff contention = new Backoff(Duration.ofMillis(4), Duration.ofMillis(250));

    /** One lost connection is an accident. */
    final Excuses outageExcuses = new Excuses(2);
    /** Deadlocks and serialisation failures are ordinary under load, and usually gone on the next try. */
    final Excuses conflictExcuses = new Excuses(20);

    /** True until this process has finished an event here. Its predecessor may have died of the first one. */
    boolean careful = true;

    /** Whether its last turn made retries due in any of the subscription's lanes. The scheduler clears it. */
    volatile boolean releasedRetries;

    boolean wantsOversized;
    volatile @Nullable Verdict verdict;

    /** The scheduler sets it, from its own thread, when there may be work that is not in the log's tail. */
    volatile boolean mustRead;

    @Nullable
    Bookmark bookmark;

    private boolean contested;
    private long seenStamp;
    private long sharedUntil = System.nanoTime();
    private boolean pendingFirst = true;
    private int pageEvents = 8 * MIN_PAGE_EVENTS;

    Lane(int subscriptionId, Subscription subscription, int firstBucket, OutageTracker outages) {
        this.outages = outages;
        this.subscription = subscription;
        this.ref =
                new LaneRef(subscriptionId, firstBucket, subscription.routes().patterns(), subscription.ordered());
        this.groupSize = new GroupSize(
                subscription instanceof TransactionalSubscription listener
                        ? listener.maxGroup()
                        : Shipment.MAX_PAGE_EVENTS);
    }

    /** Only for a lane that is not a relay's. */
    TransactionalSubscription listener() {
        return (TransactionalSubscription) subscription;
    }

    /** For a failure that is the listener's, and not a conflict or an outage. */
    void groupFailed(int events, int suspects, String error) {
        groupSize.failed(suspects);
        groupFailures.add(new FailedGroup(subscription.name(), events, error));
    }

    Page.Limits limits() {
        return new Page.Limits(pendingFirst, pageEvents, PAGE_BYTES, wantsOversized ? Integer.MAX_VALUE : PAGE_BYTES);
    }

    /** Lets retries and new events take turns. */
    void alternateAfter(Page page) {
        // An oversized event has not had its turn until it has been read.
        boolean unread = page.endsAtOversized() && page.entries().isEmpty();
        pendingFirst = page.fromLog() != unread;
    }

    void readNext(int events) {
        pageEvents = Math.max(MIN_PAGE_EVENTS, events);
    }

    /** A probe passes over the rest of its page, so the next page is a full one however little the last turn did. */
    void readFullPageNext() {
        pageEvents = Math.max(pageEvents, MIN_FULL_PAGE_EVENTS);
    }

    /** Fits a listener's next page to what a turn gets through. */
    void turnEnded(Page page, int used) {
        alternateAfter(page);
        if (used < page.entries().size()) {
            pageEvents = Math.max(MIN_PAGE_EVENTS, Math.min(pageEvents, 2 * used));
        } else if (used == pageEvents) {
            pageEvents = Math.min(
                    4 * pageEvents, Math.max(MIN_FULL_PAGE_EVENTS, listener().maxGroup()));
        }
    }

    /** Another node is at work here, so payloads fetched now would mostly be thrown away. */
    Duration lost() {
        pageEvents = MIN_PAGE_EVENTS;
        contested = true;
        sharedUntil = System.nanoTime() + SHARED_NANOS;
        return contention.next();
    }

    /**
     * A lane that was lost is left to the other node for as long as that one moves it on. Its pending events are not: the
     * other may not know their types.
     */
    boolean isAnothers(Page page) {
        contested &= page.stamp() != seenStamp
                && page.fromLog()
                && page.dueIn() == null
                && !page.entries().isEmpty();
        seenStamp = page.stamp();
        return contested;
    }

    /** Whether another node has been at work here lately, and would soon make a bookmark stale. */
    boolean isShared() {
        return System.nanoTime() - sharedUntil < 0;
    }

    /** Whether the turn lost the lane. After a stale bookmark that is no sign that another node is still at work. */
    boolean takeBackLoss() {
        boolean lost = contested;
        contested = false;
        return lost;
    }

    boolean timedOut() {
        Verdict last = verdict;
        return last != null && last.kind() == Verdict.Kind.TIMED_OUT;
    }

    /** A listener that waits on a silent network looks like one that hangs, except that the database is gone too. */
    void judgeTimeout(boolean databaseAnswered) {
        Verdict last = verdict;
        if (last != null && last.kind() == Verdict.Kind.TIMED_OUT) {
            boolean excused = !databaseAnswered && outageExcuses.grant(last.position());
            verdict = last.as(excused ? Verdict.Kind.EXCUSED : Verdict.Kind.FAILED, last.error());
        }
    }

    /** A call that seemed to fail may have committed. */
    void dropVerdictIfPassed(Page page) {
        Verdict last = verdict;
        if (last != null && last.counted() == null && last.position() <= page.position() && page.dueIn() == null) {
            verdict = null;
        }
    }

    /** Tells the tracker what a page shows of the lane's pending events. */
    void poll(Page page) {
        if (page.dueIn() == null && page.entries().isEmpty()) {
            outages.caughtUp(ref.firstBucket());
        }
        boolean unseen = page.dueIn() != null && outages.lastSuccessBegan() == Long.MIN_VALUE;
        if (unseen || page.entries().stream().anyMatch(entry -> entry.outage() != null && entry.attempts() > 0)) {
            outages.expectMarks();
        }
    }

    /** Notes that the entry's attempt never finished. Call it after getting the lane, which proves that. */
    boolean keepsKillingTheProcess(DeliveryContext context, Connection connection, Page.Entry entry, long token)
            throws SQLException {
        Attempt attempt = new Attempt(entry.event().position(), token);
        return context.store().retries().countUnfinished(connection, ref.subscription(), attempt, entry.attempts())
                >= UnfinishedAttempts.LIMIT;
    }

    boolean hasCountedVerdict() {
        Verdict last = verdict;
        return last != null && last.counted() != null;
    }

    /** Records the verdict on a counted attempt, if there is one. It needs no lock. */
    void recordVerdict(DeliveryContext context, Connection connection) throws SQLException {
        Verdict last = verdict;
        if (last != null && last.counted() != null) {
            last.record(context, connection, this);
            verdict = null;
        }
    }
}
