package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.publish.ListenerTransaction;
import dev.waybill.internal.sealing.Invocation;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Store;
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
abstract sealed class ListenerCall permits DirectCall, ManagedCall {

    /** The node notices a timeout first, and can say where the listener was. The server's limit is for frozen nodes. */
    static final Duration SERVER_GRACE = Duration.ofSeconds(2);

    sealed interface Outcome {}

    /**
     * It committed, though a group may have stopped early.
     *
     * @param begun the next step's transaction, if it began along with this commit
     */
    record Applied(Step step, LaneStore.@Nullable Taken begun) implements Outcome {}

    /** Another transaction has the lane, or has changed it. */
    record LaneLost() implements Outcome {}

    /** It was rolled back, or its connection is lost. The culprit is among the step's first so many deliveries. */
    record Failed(Throwable error, int suspects, boolean connected) implements Outcome {}

    /**
     * What to run.
     *
     * @param progress what to record, given the part of the step that ran and the events to unclaim
     * @param onTimeout told by another thread where the listener was
     */
    record Order(
            Step step,
            LaneStore.Bid bid,
            BiFunction<Step, List<Long>, Progress> progress,
            Consumer<StackTraceElement[]> onTimeout) {}

    final DeliveryContext context;
    final LaneStore lanes;
    final Turn turn;
    final Order order;
    private final List<Step.Delivery> deliveries;
    private final Invocation invocation;
    private BitSet claimedBefore = new BitSet();
    private int reached;
    boolean mayChain;

    ListenerCall(DeliveryContext context, Turn turn, Order order) {
        this.context = context;
        this.lanes = context.store().lanes();
        this.turn = turn;
        this.order = order;
        this.deliveries = order.step().deliveries();
        this.invocation = context.pipeline().invocationOf(turn.lane.subscription);
    }

    /** Throws an {@link SQLException} only before the listener has run. */
    abstract Outcome run() throws SQLException, Turn.Abandoned;

    /** Locks the lane and claims the events. False if the lane is lost. */
    final boolean take(Session session) throws SQLException {
        try {
            LaneStore.Taken taken = lanes.take(session.connection(), order.bid());
            if (taken != null) {
                hold(taken);
            }
            return taken != null;
        } catch (SQLException e) {
            // Under snapshot isolation, that is how a changed lane shows.
            if (context.store().classify(e) == Store.Fault.CONFLICT && session.rollBack(lanes::rollBack)) {
                return false;
            }
            throw e;
        }
    }

    final void hold(LaneStore.Taken taken) {
        claimedBefore = taken.claimedBefore();
        mayChain = taken.mayChain();
    }

    /** Runs deliveries until they or the group's time run out. Returns what the listener threw, be it an Error. */
    final @Nullable Throwable deliver(ListenerTransaction tx) {
        long deadline =
                System.nanoTime() + turn.lane.listener().grouping().maxTime().toNanos();
        try {
            do {
                int from = reached;
                Route<?> route = deliveries.get(reached++).route();
                while (reached < deliveries.size()
                        && route.sharesBatchWith(deliveries.get(reached).route())) {
                    reached++;
                }
                call(route, from, tx);
            } while (reached < deliveries.size() && System.nanoTime() - deadline < 0 && !turn.isStopping());
            return null;
        } catch (Throwable error) {
            return error;
        }
    }

    /** What to record for the deliveries that ran. */
    final Progress progress() {
        return order.progress().apply(order.step().first(reached), unrun());
    }

    final Outcome applied(LaneStore.@Nullable Taken begun) {
        report();
        return new Applied(order.step().first(reached), begun);
    }

    final Outcome failed(Throwable error, boolean connected) {
        return new Failed(redacted(error), reached, connected);
    }

    final Throwable redacted(Throwable error) {
        return invocation.redacted(error);
    }

    private <T> void call(Route<T> route, int from, ListenerTransaction tx) throws Exception {
        List<Invocation.Parcel> parcels = new ArrayList<>(reached - from);
        for (int i = claimedBefore.nextClearBit(from); i < reached; i = claimedBefore.nextClearBit(i + 1)) {
            Page.Entry entry = deliveries.get(i).entry();
            parcels.add(new Invocation.Parcel(entry.event(), entry.attempts() + 1));
        }
        if (!parcels.isEmpty()) {
            invocation.give(parcels, route.payloadClass(), events -> {
                route.handler().handle(Collections.unmodifiableList(events), tx);
                return true;
            });
        }
    }

    private void report() {
        Observers observers = context.pipeline().observers();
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

    private List<Long> unrun() {
        List<Long> positions = new ArrayList<>();
        for (int i = claimedBefore.nextClearBit(reached);
                i < deliveries.size();
                i = claimedBefore.nextClearBit(i + 1)) {
            positions.add(deliveries.get(i).position());
        }
        return positions;
    }
}
