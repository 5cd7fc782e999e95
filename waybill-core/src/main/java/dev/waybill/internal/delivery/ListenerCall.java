package dev.waybill.internal.delivery;

import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.publishing.ListenerTransaction;
import dev.waybill.internal.sealing.Handover;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.Route;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one transaction in which a step's claims, the listener's effects and the lane's progress commit together. */
final class ListenerCall {

    /** The node notices a timeout first, and can say where the listener was. The server's limit is for frozen nodes. */
    static final Duration SERVER_GRACE = Duration.ofSeconds(2);

    sealed interface Outcome {}

    /** It committed, though a group may have stopped early. */
    record Applied(Step step) implements Outcome {}

    /** Another transaction has the lane, or has changed it. */
    record LaneLost() implements Outcome {}

    /** It must be rolled back. The culprit is among the step's first so many deliveries. */
    record Failed(Throwable error, int suspects) implements Outcome {}

    private final DeliveryContext context;
    private final Turn turn;
    private final Session session;
    private final List<Step.Delivery> deliveries;
    private final Step step;
    private final Handover handover;
    private int reached;

    ListenerCall(DeliveryContext context, Turn turn, Session session, Step step) {
        this.context = context;
        this.turn = turn;
        this.session = session;
        this.step = step;
        this.deliveries = step.deliveries();
        this.handover = context.reception().handOverTo(turn.lane.subscription);
    }

    /**
     * Throws an {@link SQLException} only before the listener has run.
     *
     * @param progress what to record, given the part of the step that ran and the events to unclaim
     */
    Outcome run(long stamp, BiFunction<Step, List<Long>, Progress> progress, Consumer<StackTraceElement[]> onTimeout)
            throws SQLException, Turn.Abandoned {
        BitSet claimedBefore = take(stamp);
        if (claimedBefore == null) {
            return new LaneLost();
        }
        ListenerTransaction tx = context.publisher().forListener(session.connection());
        turn.enterListener(onTimeout, tx::cancelStatement);
        Throwable error = deliver(claimedBefore, tx);
        tx.end();
        turn.leaveListener();
        if (error != null) {
            return new Failed(handover.redacted(error), reached);
        }

        Step ran = step.first(reached);
        try {
            tx.beforeCommit();
            context.store()
                    .lanes()
                    .commit(session.connection(), turn.lane.ref, stamp, progress.apply(ran, unrun(claimedBefore)));
        } catch (SQLException | RuntimeException e) {
            tx.afterCommit(false);
            return new Failed(handover.redacted(e), reached);
        }
        tx.afterCommit(true);
        report(claimedBefore);
        return new Applied(ran);
    }

    private @Nullable BitSet take(long stamp) throws SQLException {
        List<StoredEvent> events =
                deliveries.stream().map(delivery -> delivery.entry().event()).toList();
        Duration timeout = turn.lane.subscription.timeout().plus(SERVER_GRACE);
        try {
            return context.store().lanes().take(session.connection(), turn.lane.ref, stamp, events, timeout);
        } catch (SQLException e) {
            // Under snapshot isolation, that is how a changed lane shows.
            if (context.store().classify(e) == Store.Fault.CONFLICT
                    && session.rollBack(context.store().lanes()::rollBack)) {
                return null;
            }
            throw e;
        }
    }

    /** Runs deliveries until they or the group's time run out. Returns what the listener threw, be it an Error. */
    private @Nullable Throwable deliver(BitSet claimedBefore, ListenerTransaction tx) {
        long deadline =
                System.nanoTime() + turn.lane.listener().grouping().maxTime().toNanos();
        try {
            do {
                int from = reached;
                Route<?> route = deliveries.get(reached++).route();
                while (route.batch()
                        && reached < deliveries.size()
                        && deliveries.get(reached).route().equals(route)) {
                    reached++;
                }
                call(route, from, claimedBefore, tx);
            } while (reached < deliveries.size() && System.nanoTime() - deadline < 0 && !turn.isStopping());
            return null;
        } catch (Throwable error) {
            return error;
        }
    }

    private <T> void call(Route<T> route, int from, BitSet claimedBefore, ListenerTransaction tx) throws Exception {
        List<Handover.Parcel> parcels = new ArrayList<>(reached - from);
        for (int i = claimedBefore.nextClearBit(from); i < reached; i = claimedBefore.nextClearBit(i + 1)) {
            Page.Entry entry = deliveries.get(i).entry();
            parcels.add(new Handover.Parcel(entry.event(), entry.attempts() + 1));
        }
        if (!parcels.isEmpty()) {
            handover.give(parcels, route.payloadClass(), events -> {
                route.handler().handle(Collections.unmodifiableList(events), tx);
                return true;
            });
        }
    }

    private void report(BitSet claimedBefore) {
        Observers observers = context.reception().observers();
        String name = turn.lane.subscription.name();
        for (int i = 0; i < reached; i++) {
            Page.Entry entry = deliveries.get(i).entry();
            if (claimedBefore.get(i)) {
                observers.duplicate(name);
            } else {
                observers.delivered(name, entry.event(), entry.attempts() + 1);
            }
        }
    }

    private List<Long> unrun(BitSet claimedBefore) {
        List<Long> positions = new ArrayList<>();
        for (int i = claimedBefore.nextClearBit(reached);
                i < deliveries.size();
                i = claimedBefore.nextClearBit(i + 1)) {
            positions.add(deliveries.get(i).position());
        }
        return positions;
    }
}
