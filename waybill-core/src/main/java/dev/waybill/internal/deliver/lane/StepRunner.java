package dev.waybill.internal.deliver.lane;

import dev.waybill.PermanentFailure;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.deliver.lane.Verdict.Kind;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Store.Fault;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Takes one step, and decides who pays if it fails. Its methods return null to go on, or how the turn should end. */
final class StepRunner {

    private static final int CONFLICTS_BEFORE_PRECEDENCE = 3;

    private final DeliveryContext context;
    private final LaneStore store;
    private final Gates gates;
    private final Turn turn;
    private final Lane lane;
    private final TurnSession session;
    private final @Nullable Managing managing;
    private final Worklist work;
    private boolean changedPending;
    private LaneStore.@Nullable Taken begun;

    StepRunner(
            DeliveryContext context,
            Gates gates,
            @Nullable Managing managing,
            Turn turn,
            TurnSession session,
            Worklist work) {
        this.managing = managing;
        this.context = context;
        this.store = context.store().lanes();
        this.gates = gates;
        this.turn = turn;
        this.lane = turn.lane;
        this.session = session;
        this.work = work;
    }

    boolean changedPending() {
        return changedPending;
    }

    /** Whether the next step's transaction has begun. It holds the lane, so that step must be taken. */
    boolean hasBegun() {
        return begun != null;
    }

    @Nullable
    Next takeStep() throws SQLException, Turn.Abandoned {
        if (hasBegun()) {
            Step chained = work.next(1);
            return runAlone(chained, chained.deliveries().get(0).entry(), false);
        }
        Step step = work.next(lane.careful || lane.verdict != null ? 1 : lane.groupSize.next());
        if (step.deliveries().isEmpty()) {
            return passOver(step);
        }
        if (gates.mustGiveWay(lane)) {
            return Next.rest(Gates.REST);
        }
        if (step.deliveries().size() > 1) {
            return runGroup(step);
        }
        Page.Entry entry = step.deliveries().get(0).entry();
        Verdict owed = lane.verdict;
        if (owed != null
                && owed.kind() != Kind.EXCUSED
                && owed.position() == entry.event().position()
                && !entry.tried()) {
            return charge(step, owed);
        }
        Long unfinished = entry.unfinished();
        if (unfinished == null) {
            return runAlone(step, entry, entry.tried() || lane.careful);
        }
        if (entry.attempts() >= lane.subscription.retry().attempts()) {
            return giveUp(step, Verdict.unfinished(entry, unfinished));
        }
        if (!gates.admitSuspect()) {
            return Next.rest(Gates.REST);
        }
        try {
            if (!advance(work.parked(step))) {
                return lost();
            }
            return lane.keepsKillingTheProcess(context, session.connection(), entry, unfinished)
                    ? giveUp(step, Verdict.unfinished(entry, unfinished))
                    : runAlone(step, entry, true);
        } finally {
            gates.suspectSurvived();
        }
    }

    private @Nullable Next passOver(Step step) throws SQLException, Turn.Abandoned {
        if (!advance(work.parked(step))) {
            return lost();
        }
        work.finished(step);
        return null;
    }

    private @Nullable Next runGroup(Step step) throws SQLException, Turn.Abandoned {
        int size = step.deliveries().size();
        boolean inFile = gates.singleFile.isOn(lane.ref.subscription());
        ListenerCall.Outcome outcome = call(new ListenerCall.Order(
                step,
                bid(step, work.stamp()),
                (ran, unclaim) -> noted(work.applied(ran, unclaim)),
                where -> lane.groupFailed(size, size, timeoutError(where))));
        if (outcome instanceof ListenerCall.Applied applied) {
            applied(applied.step());
            if (applied.step().deliveries().size() < size) {
                lane.groupSize.shrinkTo(applied.step().deliveries().size());
            }
            return null;
        }
        if (!(outcome instanceof ListenerCall.Failed failed)) {
            return lost();
        }
        Fault fault = faultOf(failed);
        if (fault == Fault.CONFLICT && !inFile) {
            gates.singleFile.begin(lane.ref.subscription());
            lane.groupSize.shrinkTo(Math.max(1, size / 2));
        } else if (fault == Fault.CONFLICT) {
            lane.groupSize.gaveWay(size);
        } else if (fault == Fault.UNAVAILABLE) {
            lane.groupSize.failed(failed.suspects());
            throw interrupted(failed.error());
        } else {
            lane.groupFailed(size, failed.suspects(), ErrorText.of(failed.error()));
        }
        return null;
    }

    private @Nullable Next runAlone(Step step, Page.Entry entry, boolean countFirst)
            throws SQLException, Turn.Abandoned {
        Verdict opening = Verdict.opening(entry, countFirst ? newAttempt(step) : null);
        lane.verdict = opening;
        if (countFirst && !count(step, opening)) {
            lane.verdict = null;
            return lost();
        }
        ListenerCall.Outcome outcome = call(new ListenerCall.Order(
                step,
                bid(step, work.stamp()),
                (ran, unclaim) -> noted(countFirst ? work.released(ran) : work.applied(ran, unclaim)),
                where -> lane.verdict = opening.as(Kind.TIMED_OUT, timeoutError(where))));
        if (outcome instanceof ListenerCall.Applied applied) {
            lane.verdict = null;
            begun = applied.begun();
            applied(step);
            return null;
        }
        if (outcome instanceof ListenerCall.Failed failed) {
            return judge(step, opening, failed);
        }
        lane.recordVerdict(context, session.connection());
        return lost();
    }

    private ListenerCall.Outcome call(ListenerCall.Order order) throws SQLException, Turn.Abandoned {
        try (SingleFile.Place place = gates.singleFile.await(lane.ref.subscription())) {
            return callNow(order);
        }
    }

    private ListenerCall.Outcome callNow(ListenerCall.Order order) throws SQLException, Turn.Abandoned {
        if (managing == null) {
            LaneStore.Taken taken = begun;
            begun = null;
            DirectCall call = new DirectCall(context, turn, order, session.get(), taken, () -> following(order.step()));
            ListenerCall.Outcome outcome = call.run();
            if (call.changedSession()) {
                session.close();
            }
            return outcome;
        }
        session.giveBack();
        return new ManagedCall(context, turn, order, managing, session.patience).run();
    }

    private LaneStore.Bid bid(Step step, long stamp) {
        Duration timeout = lane.subscription.timeout().plus(ListenerCall.SERVER_GRACE);
        return new LaneStore.Bid(lane.ref, stamp, step.events(), work.positionAfter(step), timeout);
    }

    /** The size of a group depends on how the one before it went, so only single events are chained. */
    private LaneStore.@Nullable Bid following(Step step) {
        if (lane.listener().maxGroup() > 1 || turn.shouldYield() || gates.mustGiveWay(lane)) {
            return null;
        }
        Step next = work.newEventAfter(step);
        return next == null ? null : bid(next, work.stamp() + 1);
    }

    private @Nullable Next judge(Step step, Verdict opening, ListenerCall.Failed failed)
            throws SQLException, Turn.Abandoned {
        Throwable error = failed.error();
        Fault fault = faultOf(failed);
        boolean permanent = ErrorText.causes(error).stream().anyMatch(PermanentFailure.class::isInstance);
        Excuses excuses = fault == Fault.CONFLICT ? lane.conflictExcuses : lane.outageExcuses;
        boolean excused = !permanent && fault != Fault.OTHER && excuses.grant(opening.position());
        Verdict verdict = excused ? opening : opening.as(permanent ? Kind.PERMANENT : Kind.FAILED, ErrorText.of(error));
        lane.verdict = verdict;
        if (fault == Fault.UNAVAILABLE) {
            throw interrupted(error);
        }
        if (excused) {
            lane.recordVerdict(context, session.connection());
            if (excuses.used() >= CONFLICTS_BEFORE_PRECEDENCE) {
                gates.askForPrecedence(lane);
            }
            return Next.rest(Backoff.after(excuses.used(), Duration.ofMillis(1), Duration.ofMillis(100)));
        }
        return charge(step, verdict);
    }

    /** Records a failed attempt, counting it first if it ran uncounted. */
    private @Nullable Next charge(Step step, Verdict verdict) throws SQLException, Turn.Abandoned {
        if (verdict.counted() == null) {
            Verdict counted = verdict.countedAs(newAttempt(step));
            lane.verdict = counted;
            if (!count(step, counted)) {
                lane.verdict = verdict;
                return lost();
            }
        }
        lane.recordVerdict(context, session.connection());
        movedOn(0);
        work.failed(step);
        return backOff();
    }

    /**
     * While nearly everything fails, the lane tries one event and rests. At that pace it would take long to reach a
     * sound event behind many bad ones, so each try also moves on by a page.
     */
    private @Nullable Next backOff() throws SQLException, Turn.Abandoned {
        Duration pause = lane.outages.pause();
        if (pause.isZero()) {
            return null;
        }
        lane.readFullPageNext();
        Progress skipped = work.skippedToLast();
        return skipped == null || advance(skipped) ? Next.rest(pause) : lost();
    }

    /** Getting the lane proves that nobody is still running the attempt. */
    private @Nullable Next giveUp(Step step, Verdict verdict) throws SQLException, Turn.Abandoned {
        if (!advance(work.parked(step))) {
            return lost();
        }
        changedPending = true;
        lane.verdict = verdict;
        lane.recordVerdict(context, session.connection());
        work.failed(step);
        return null;
    }

    private boolean count(Step step, Verdict verdict) throws SQLException, Turn.Abandoned {
        Duration lease = verdict.lease(lane.subscription.retry());
        changedPending = true;
        return committed(store.beginAttempt(
                session.connection(), lane.ref, work.stamp(), work.parked(step), verdict.requireCounted(), lease));
    }

    private boolean advance(Progress progress) throws SQLException, Turn.Abandoned {
        return committed(store.advance(session.connection(), lane.ref, work.stamp(), noted(progress)));
    }

    private boolean committed(boolean succeeded) {
        if (succeeded) {
            work.committed();
            lane.contention.reset();
        }
        return succeeded;
    }

    private void applied(Step step) {
        committed(true);
        lane.outages.succeeded(lane.outages.now());
        work.finished(step);
        movedOn(step.deliveries().size());
    }

    private void movedOn(int applied) {
        lane.careful = false;
        lane.groupSize.finished(applied);
        gates.endPrecedence(lane);
    }

    private Progress noted(Progress progress) {
        changedPending |= !progress.park().isEmpty() || !progress.done().isEmpty();
        return progress;
    }

    private Next lost() {
        gates.endPrecedence(lane);
        return Next.rest(lane.lost());
    }

    /** Whose fault the failure looks like. */
    private Fault faultOf(ListenerCall.Failed failed) {
        if (!failed.connected()) {
            return Fault.UNAVAILABLE;
        }
        return ErrorText.causes(failed.error()).stream()
                .map(cause ->
                        cause instanceof SQLException sql ? context.store().classify(sql) : Fault.OTHER)
                .filter(fault -> fault == Fault.CONFLICT || fault == Fault.UNAVAILABLE)
                .findFirst()
                .orElse(Fault.OTHER);
    }

    private String timeoutError(StackTraceElement[] where) {
        return ErrorText.of(ErrorText.timeout(lane.subscription.timeout(), where));
    }

    private static Attempt newAttempt(Step step) {
        return new Attempt(
                step.deliveries().get(0).position(), ThreadLocalRandom.current().nextLong());
    }

    private static SQLException interrupted(Throwable error) {
        return new SQLException("The database became unavailable while a listener ran.", error);
    }
}
