package dev.waybill.internal.deliver.lane;

import dev.waybill.PermanentFailure;
import dev.waybill.TenantContext;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.deliver.endpoints.FanOut;
import dev.waybill.internal.deliver.lane.RunHandle.Abandoned;
import dev.waybill.internal.deliver.policy.AttemptOutcome;
import dev.waybill.internal.deliver.policy.RetryPolicy;
import dev.waybill.internal.deliver.relay.Link;
import dev.waybill.internal.deliver.relay.Shipment;
import dev.waybill.internal.sequence.LogTail;
import dev.waybill.internal.store.LaneChanges;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LaneStore.LockRequest;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.LaneStore.Refusal;
import dev.waybill.internal.store.LaneStore.Taken;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.RetryStore;
import dev.waybill.internal.store.Store.Fault;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.TransactionalSubscription;
import dev.waybill.internal.tenancy.Tenancy;
import dev.waybill.spi.TransactionManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One run of a listener's or a relay's lane: it gets a page, and delivers it batch by batch until the page or the run's
 * time is used up. A method that returns a nullable {@link Next} returns null to go on, or else how the run ends.
 */
final class LaneRun {

    /** Covers the gap between counting an attempt and locking the lane for it. */
    private static final Duration MIN_LEASE = Duration.ofSeconds(1);

    private static final Next THROTTLED = Next.rest(Duration.ofMillis(20));
    private static final int PROMPT_SECONDS = 2;
    private static final int CONFLICTS_BEFORE_PRECEDENCE = 3;

    /** What all the runs of a node share. */
    record Shared(DeliveryContext context, LogTail tail, Throttles throttles, ManagedCall.@Nullable Manager manager) {

        static Shared of(DeliveryContext context, LogTail tail) {
            TransactionManager manager = context.transactionManager();
            return new Shared(
                    context, tail, new Throttles(), manager == null ? null : new ManagedCall.Manager(manager));
        }
    }

    private final Shared shared;
    private final DeliveryContext context;
    private final LaneStore store;
    private final RunHandle handle;
    private final Lane lane;
    private final ConflictLock conflicts;

    private final LaneSession session;

    private Page page = Page.NONE;
    private Batches batches;

    /** The next batch's transaction, if it began with the last commit. It holds the lane, so that batch must run. */
    private @Nullable Chained chained;

    private interface Reshaping {
        boolean run() throws SQLException, Abandoned;
    }

    private record Chained(LockRequest request, Taken taken) {}

    LaneRun(Shared shared, RunHandle handle) {
        this.shared = shared;
        this.context = shared.context();
        this.store = context.store().lanes();
        this.handle = handle;
        this.lane = handle.lane;
        this.session = new LaneSession(context, handle);
        this.conflicts = lane.common.conflicts();
        this.batches = new Batches(page, lane.subscription, context.pipeline().tenancy(), Set.of());
    }

    Next run() throws Abandoned {
        handle.begin();
        if (lane.reader.wantsOversized()) {
            if (!shared.throttles().oversized.tryAcquire()) {
                return THROTTLED;
            }
            handle.releaseAtEnd(shared.throttles().oversized::release);
        }
        try {
            Next next = readAndDeliver();
            releaseAfterOutage();
            session.giveBack();
            lane.trouble.succeeded();
            lane.databaseOutage.reset();
            lane.reader.share.succeeded();
            return next;
        } catch (Abandoned e) {
            // A listener that heeds its interrupt gets here before another thread has cut the connection.
            session.destroy();
            throw e;
        } catch (SQLException | RuntimeException | Error e) {
            session.destroy();
            handle.requireCurrent();
            String timeout = lane.timeout;
            if (timeout != null) {
                lane.timedOut(timeout, false);
            }
            lane.trouble.failed(e);
            lane.reader.share.failed();
            return Next.rest(lane.databaseOutage.next());
        } finally {
            session.close();
        }
    }

    private Next readAndDeliver() throws SQLException, Abandoned {
        Page next = lane.reader.fromTail(shared.tail());
        if (next == null) {
            String timeout = lane.timeout;
            if (timeout != null) {
                lane.timedOut(
                        timeout,
                        session.connection().isValid(PROMPT_SECONDS)
                                && handle.age().toSeconds() < PROMPT_SECONDS);
            }
            session.recordAttempt();
            if (mergeIfAsked()) {
                return Next.idle(null);
            }
            leapIfAsked();
            next = lane.reader.read(store, session.connection());
            lane.saw(next);
            announceReshaping();
            if (lane.reader.isAnothers(next)) {
                return lost();
            }
        }
        page = next;
        batches = new Batches(page, lane.subscription, context.pipeline().tenancy(), lane.appliedEarly(page));
        session.startFrom(page);
        if (splitOffBusyTenant()) {
            lane.mayLeap = true;
            return Next.AT_ONCE;
        }
        if (!page.entries().isEmpty()) {
            context.pipeline()
                    .expect(session.connection(), page.entries().stream().map(Page.Entry::event));
            if (lane.subscription instanceof TransactionalSubscription listener
                    && !listener.terms().keepSealed()) {
                context.pipeline()
                        .fetchKeys(session.connection(), page.entries().stream().map(Page.Entry::event));
            }
        }
        Next after = deliverPage();
        lane.leftStamp = session.cursor().stamp().value();
        return after;
    }

    private Next deliverPage() throws SQLException, Abandoned {
        Next early = splitIfSlow();
        // One batch even when the read has used up the time, or a slow database would stop all progress.
        for (boolean first = true; early == null && batches.hasMore(); first = false) {
            if (chained == null && (first ? handle.isStopping() : handle.shouldYield())) {
                break;
            }
            early = deliverBatch();
            if (early == null && chained == null) {
                early = splitIfSlow();
            }
        }
        if (early != null) {
            // A relay has sized its next page itself.
            if (batches.used() > 0 && !lane.isRelay()) {
                lane.reader.alternateAfter(page);
            }
            return early;
        }
        lane.reader.alternateAfter(page);
        lane.reader.fitTo(page, batches.needed(), lane.groupSize.max());
        boolean behind = batches.hasMore() || page.more() || page.endsAtOversized();
        if (behind && handle.shouldYield()) {
            lane.splits.fellBehind();
        }
        Next afterSplit = splitIfSlow();
        if (afterSplit != null || behind || !page.fromLog() || session.changedPending()) {
            return afterSplit == null ? Next.AT_ONCE : afterSplit;
        }
        lane.reader.won();
        lane.splits.caughtUp();
        conflicts.endPrecedence(lane.ref.number());
        if (lane.attempt == null && !lane.isRelay()) {
            lane.reader.caughtUpAt(session.cursor(), shared.tail());
        }
        return Next.idle(page.dueIn());
    }

    private @Nullable Next deliverBatch() throws SQLException, Abandoned {
        if (chained != null) {
            return attempt(batches.next(1), false);
        }
        OpenAttempt open = lane.attempt;
        Batch batch = batches.next(open != null ? 1 : lane.caution.limit(page.fromLog(), lane.groupSize.next()));
        if (batch.size() == 0) {
            return passOver(batch);
        }
        if (conflicts.mustGiveWay(lane.ref.number())) {
            return THROTTLED;
        }
        Page.Entry first = batch.first();
        if (open != null && open.isOwedBy(first)) {
            return recordFailure(batch, open);
        }
        if (first.unfinished() != null) {
            return resume(batch, first.unfinished());
        }
        // An attempt that is counted before it runs counts even if it kills the process.
        return attempt(batch, lane.caution.countsFirst(page.fromLog()) || (first.tried() && !lane.isRelay()));
    }

    private @Nullable Next passOver(Batch batch) throws SQLException, Abandoned {
        if (!session.advance(batch.parked())) {
            return lost();
        }
        Link link = lane.common.link();
        if (link != null) {
            return after(shipmentOf(link, batch));
        }
        batches.finished(batch);
        return null;
    }

    /** For an event whose last attempt never finished. Getting the lane proves that nobody is still at it. */
    private @Nullable Next resume(Batch batch, long token) throws SQLException, Abandoned {
        if (!shared.throttles().admitSuspect()) {
            return THROTTLED;
        }
        try {
            if (!session.advance(batch.parked())) {
                return lost();
            }
            Page.Entry entry = batch.first();
            Attempt unfinished = new Attempt(entry.position(), token);
            if (entry.attempts() < lane.subscription.retry().attempts()
                    && retries()
                                    .countUnfinished(
                                            session.connection(), lane.ref.subscription(), unfinished, entry.attempts())
                            < RetryPolicy.MAX_UNFINISHED) {
                return attempt(batch, true);
            }
            lane.attempt = OpenAttempt.neverFinished(entry, token, lane.outages.now());
            session.recordAttempt();
            return Next.AT_ONCE;
        } finally {
            shared.throttles().suspectSurvived();
        }
    }

    /** Only a batch of one is counted first. */
    private @Nullable Next attempt(Batch batch, boolean countFirst) throws SQLException, Abandoned {
        Link link = lane.common.link();
        if (link == null && batch.size() > 1) {
            return callWithGroup(batch);
        }
        OpenAttempt open = OpenAttempt.at(batch, lane.outages.now());
        if (countFirst) {
            open = count(batch, open);
            if (open == null) {
                return lost();
            }
        }
        return link == null ? callAlone(batch, open) : send(link, batch, countFirst);
    }

    private @Nullable Next callAlone(Batch batch, OpenAttempt open) throws SQLException, Abandoned {
        lane.attempt = open;
        ListenerCall.Outcome outcome = call(open.counted() == null ? batch : batch.onceParked());
        if (outcome instanceof ListenerCall.Refused refused) {
            session.recordAttempt();
            return refused(refused.refusal());
        }
        if (!(outcome instanceof ListenerCall.Failed failed)) {
            lane.attempt = null;
            return applied(batch);
        }
        Fault fault = failed.fault();
        boolean permanent = ErrorText.causes(failed.error()).stream().anyMatch(PermanentFailure.class::isInstance);
        Excuses excuses = fault == Fault.CONFLICT ? lane.conflictExcuses : lane.outageExcuses;
        boolean excused = !permanent
                && fault != Fault.OTHER
                && (failed.blameless() || excuses.grant(batch.first().position()));
        OpenAttempt ended = excused
                ? open
                : open.failed(AttemptOutcome.of(
                        permanent ? AttemptOutcome.Kind.PERMANENT : AttemptOutcome.Kind.ERROR,
                        ErrorText.of(failed.error())));
        lane.attempt = ended;
        if (fault == Fault.UNAVAILABLE) {
            throw failed.asOutage();
        }
        if (!excused) {
            return recordFailure(batch, ended);
        }
        session.recordAttempt();
        if (excuses.used() >= CONFLICTS_BEFORE_PRECEDENCE) {
            conflicts.askForPrecedence(lane.ref.number());
        }
        return Next.rest(Backoff.after(excuses.used(), Duration.ofMillis(1), Duration.ofMillis(100)));
    }

    /** A group that fails costs no event an attempt. It runs again in smaller batches. */
    private @Nullable Next callWithGroup(Batch batch) throws SQLException, Abandoned {
        boolean locked = conflicts.isOn();
        lane.groupSize.began(batch.size());
        ListenerCall.Outcome outcome = call(batch);
        if (outcome instanceof ListenerCall.Applied applied) {
            applied(applied.batch());
            if (applied.batch().size() < batch.size()) {
                lane.groupSize.shrinkTo(applied.batch().size());
            }
            return null;
        }
        if (!(outcome instanceof ListenerCall.Failed failed)) {
            return refused(((ListenerCall.Refused) outcome).refusal());
        }
        if (failed.fault() == Fault.CONFLICT && !locked) {
            conflicts.switchOn();
            lane.groupSize.shrinkTo(Math.max(1, batch.size() / 2));
        } else if (failed.fault() == Fault.CONFLICT) {
            lane.groupSize.gaveWay(batch.size());
        } else if (failed.fault() == Fault.UNAVAILABLE) {
            lane.groupSize.failed(failed.suspects());
            throw failed.asOutage();
        } else {
            lane.groupFailed(batch.size(), failed.suspects(), ErrorText.of(failed.error()));
        }
        return null;
    }

    private ListenerCall.Outcome call(Batch batch) throws SQLException, Abandoned {
        Chained begun = chained;
        chained = null;
        LockRequest request = begun == null ? session.request(batch.events(), batch.through()) : begun.request();
        LockRequest following = following(batch, request);
        ListenerCall.Outcome outcome;
        long began = System.nanoTime();
        try (ConflictLock.Held held = conflicts.acquire()) {
            outcome = callInTenant(batch, request, begun == null ? null : begun.taken(), following);
        }
        handle.calling(List.of());
        if (outcome instanceof ListenerCall.Applied applied) {
            lane.splits.applied(applied.batch().size(), began, System.nanoTime());
            session.committed(request.change(), applied.batch().applied(List.of()));
            if (applied.begun() != null && following != null) {
                chained = new Chained(following, applied.begun());
            }
        }
        return outcome;
    }

    /** The tenant is entered before the connection is borrowed, which the data source may choose or set up by it. */
    private ListenerCall.Outcome callInTenant(
            Batch batch, LockRequest request, @Nullable Taken begun, @Nullable LockRequest following)
            throws SQLException, Abandoned {
        StoredEvent first = batch.first().event();
        boolean ownConnection = context.pipeline().tenancy().choosesConnection(first);
        if (ownConnection || shared.manager() != null) {
            session.giveBack();
        }
        TenantContext.Scope scope;
        try {
            scope = context.pipeline().tenancy().enter(first);
        } catch (RuntimeException | Error e) {
            if (begun != null) {
                store.rollBack(session.connection());
            }
            return new ListenerCall.Failed(e, 1, Fault.OTHER);
        }
        try (scope) {
            if (shared.manager() != null) {
                return new ManagedCall(context, handle, batch, request, shared.manager(), session.patience()).run();
            }
            DirectCall call = new DirectCall(
                    context, handle, batch, request, session.get(), begun, ownConnection ? null : following);
            ListenerCall.Outcome outcome = call.run();
            if (outcome instanceof ListenerCall.Failed failed && failed.fault() == Fault.UNAVAILABLE) {
                session.destroy();
            } else if (ownConnection || call.changedSession()) {
                session.giveBack();
            }
            return outcome;
        } catch (SQLException | RuntimeException e) {
            // An application that has tenants may also refuse to begin a transaction without one.
            if (!ownConnection
                    && (shared.manager() == null
                            || !context.pipeline().tenancy().applicationKnows())) {
                throw e;
            }
            if (ownConnection && ListenerCall.isRefusalOfTenant(e)) {
                session.destroy();
                session.giveBack();
                return new ListenerCall.Failed(e, 1, Fault.OTHER);
            }
            // If only this tenant gets no connection, its event runs out of excuses and then stands aside.
            return new ListenerCall.Failed(e, 1, Fault.UNAVAILABLE);
        }
    }

    /** The size of a group depends on how the one before it went, so only single events are chained. */
    private @Nullable LockRequest following(Batch batch, LockRequest request) {
        if (lane.groupSize.max() > 1 || shared.manager() != null || conflicts.mustGiveWay(lane.ref.number())) {
            return null;
        }
        Batch next = batches.newEventAfter(batch);
        return next == null
                        || context.pipeline()
                                .tenancy()
                                .choosesConnection(next.first().event())
                ? null
                : session.requestAfter(request, next);
    }

    private @Nullable Next applied(Batch batch) {
        lane.outages.succeeded(lane.outages.now());
        batches.finished(batch);
        movedOn(batch.size());
        return null;
    }

    /**
     * Records a failed attempt, counting it first if it ran uncounted. While nearly everything fails, the lane then
     * rests. At that pace it would take long to reach a sound event behind many bad ones, so it moves on by a page too.
     */
    private @Nullable Next recordFailure(Batch batch, OpenAttempt failed) throws SQLException, Abandoned {
        if (failed.counted() == null && count(batch, failed) == null) {
            return lost();
        }
        session.recordAttempt();
        movedOn(0);
        batches.failed(batch);
        Duration pause = lane.outages.pause();
        if (pause.isZero()) {
            return null;
        }
        lane.reader.readFullPageNext();
        Progress skipped = batches.skippedToLast();
        return skipped == null || session.advance(skipped) ? Next.rest(pause) : lost();
    }

    /** Parks the batch and counts the attempt, which becomes the lane's open one. Null if the lane is lost. */
    private @Nullable OpenAttempt count(Batch batch, OpenAttempt open) throws SQLException, Abandoned {
        // Other nodes leave the event alone for as long as its failure would make them wait.
        Duration wait = lane.common.failures().policy().backoff(open.number(), 0);
        boolean brief = wait.compareTo(MIN_LEASE) < 0
                || open.number() >= lane.subscription.retry().attempts();
        Attempt attempt = new Attempt(
                batch.first().position(), ThreadLocalRandom.current().nextLong());
        OpenAttempt before = lane.attempt;
        OpenAttempt counted = open.countedAs(attempt);
        // Before the call, whose answer may be lost.
        lane.attempt = counted;
        if (!session.beginAttempt(batch.parked(), attempt, brief ? MIN_LEASE : wait)) {
            lane.attempt = before;
            return null;
        }
        return counted;
    }

    /** A relay's run is one batch: lock the lane, send, and only then record. */
    private Next send(Link link, Batch batch, boolean counted) throws SQLException, Abandoned {
        Shipment shipment = shipmentOf(link, batch);
        LockRequest request = session.request(List.of(), batch.through());
        if (store.take(session.connection(), request) instanceof Refusal) {
            session.recordAttempt();
            return lost();
        }
        boolean fannedOut = false;
        try {
            if (link.goesToEndpoints()) {
                Tenancy tenancy = context.pipeline().tenancy();
                fannedOut = shipment.fanOut(
                        new FanOut(context.store(), session.connection(), tenancy, lane.ref, shipment.page()));
            } else {
                shipment.send(lane.ref.isShared() ? handle::isStopping : handle::shouldYield);
            }
            handle.requireCurrent();
        } catch (InterruptedException e) {
            // Only a node that has run out of time to stop interrupts a relay.
            throw new Abandoned();
        }
        Progress progress = counted ? shipment.progressOnceParked() : shipment.progress();
        store.commit(session.connection(), request, progress);
        session.committed(request.change(), progress);
        shipment.recorded();
        if (fannedOut) {
            context.fannedOut().accept(lane.ref.subscription());
        }
        lane.attempt = null;
        lane.caution.sent(page.fromLog());
        return after(shipment);
    }

    private Shipment shipmentOf(Link link, Batch batch) {
        return new Shipment(link, lane.common.failures(), lane.ref.number(), batches.pageOf(batch));
    }

    private Next after(Shipment shipment) {
        if (!shipment.looksFurther()) {
            lane.reader.alternateAfter(shipment.page());
        }
        lane.reader.readNext(shipment.nextPageEvents(lane.reader.events()));
        boolean more = session.changedPending() || shipment.leavesWork();
        return shipment.pause().map(Next::rest).orElse(more ? Next.AT_ONCE : Next.idle(page.dueIn()));
    }

    /** A failure that is not on record is this lane's to count, so it comes first. */
    private boolean maySplit() {
        OpenAttempt open = lane.attempt;
        return lane.maySplit && !handle.isStopping() && (open == null || open.failure() == null);
    }

    private boolean splitOffBusyTenant() throws SQLException, Abandoned {
        String tenant = maySplit() ? lane.busyTenant(page) : null;
        return tenant != null && reshape(() -> changes().splitOff(session.connection(), lane.ref, tenant));
    }

    /** The run must end after a split, since its page may no longer be all the lane's. */
    private @Nullable Next splitIfSlow() throws SQLException, Abandoned {
        LaneChanges.Split split = maySplit() ? lane.splits.wanted(page.cursor(), System.nanoTime()) : null;
        if (split == null) {
            return null;
        }
        lane.reshaped = !split.buckets().isEmpty();
        boolean done = changes().split(session.connection(), lane.ref, split);
        lane.reshaped &= done;
        announceReshaping();
        lane.splits.asked(done, System.nanoTime());
        lane.mayMerge = false;
        conflicts.endPrecedence(lane.ref.number());
        return done ? Next.AT_ONCE : lost();
    }

    private boolean mergeIfAsked() throws SQLException, Abandoned {
        if (!lane.mayMerge) {
            return false;
        }
        lane.mayMerge = false;
        return reshape(() -> changes().merge(session.connection(), lane.ref, lane.reader.fullPage()));
    }

    private void leapIfAsked() throws SQLException, Abandoned {
        if (lane.mayLeap && maySplit()) {
            lane.mayLeap = false;
            changes().leap(session.connection(), lane.ref);
        }
    }

    private boolean reshape(Reshaping change) throws SQLException, Abandoned {
        boolean before = lane.reshaped;
        lane.reshaped = true;
        if (!change.run()) {
            lane.reshaped = before;
            return false;
        }
        conflicts.endPrecedence(lane.ref.number());
        announceReshaping();
        return true;
    }

    private void announceReshaping() {
        if (lane.reshaped) {
            lane.reshaped = false;
            context.pollEverywhere().run();
        }
    }

    private void releaseAfterOutage() throws SQLException, Abandoned {
        if (lane.outages.owesRelease()) {
            int released = retries().release(session.connection(), lane.ref.subscription(), Duration.ZERO);
            if (released < RetryStore.RELEASED_AT_ONCE) {
                lane.outages.released();
            }
            if (released > 0) {
                context.pollEverywhere().run();
            }
        }
    }

    private void movedOn(int applied) {
        lane.caution.survived(page.fromLog(), Math.max(1, applied));
        lane.groupSize.finished(applied);
        conflicts.endPrecedence(lane.ref.number());
    }

    private Next refused(Refusal refusal) {
        if (refusal == Refusal.LANE_LOST) {
            return lost();
        }
        conflicts.endPrecedence(lane.ref.number());
        lane.reader.readNext(2 * batches.used());
        return batches.used() == 0 ? Next.NO_SLOT : Next.AT_ONCE;
    }

    private Next lost() {
        conflicts.endPrecedence(lane.ref.number());
        return lane.reader.lost();
    }

    private LaneChanges changes() {
        return context.store().laneChanges();
    }

    private RetryStore retries() {
        return context.store().retries();
    }
}
