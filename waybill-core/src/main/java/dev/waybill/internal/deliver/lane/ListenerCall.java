package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.publish.ListenerTransaction;
import dev.waybill.internal.sealing.Invocation;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LaneStore.Lock;
import dev.waybill.internal.store.LaneStore.LockRequest;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.LaneStore.Refusal;
import dev.waybill.internal.store.LaneStore.Taken;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Store.Fault;
import dev.waybill.internal.subjects.KeyStoreDown;
import dev.waybill.internal.subscription.Route;
import dev.waybill.internal.subscription.TransactionalSubscription;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one transaction in which a batch's claims, the listener's effects and the lane's progress commit together. */
abstract sealed class ListenerCall permits DirectCall, ManagedCall {

    sealed interface Outcome {}

    /**
     * It committed, though a group may have stopped early.
     *
     * @param begun the next batch's transaction, if it began along with this commit
     */
    record Applied(Batch batch, @Nullable Taken begun) implements Outcome {}

    /** The listener did not run. */
    record Refused(Refusal refusal) implements Outcome {}

    /**
     * It was rolled back, or its connection is lost.
     *
     * @param suspects the culprit is among the batch's first so many entries
     * @param fault whose it looks like
     * @param blameless whether it is surely not the event's
     */
    record Failed(Throwable error, int suspects, Fault fault, boolean blameless) implements Outcome {

        Failed(Throwable error, int suspects, Fault fault) {
            this(error, suspects, fault, false);
        }

        SQLException asOutage() {
            return new SQLException("The database became unavailable while a listener ran.", error);
        }
    }

    final DeliveryContext context;
    final LaneStore lanes;
    final RunHandle handle;
    final LockRequest request;

    private final TransactionalSubscription listener;
    private final Batch batch;
    private final Invocation invocation;
    private BitSet claimedBefore = new BitSet();
    private int reached;

    ListenerCall(DeliveryContext context, RunHandle handle, Batch batch, LockRequest request) {
        this.context = context;
        this.lanes = context.store().lanes();
        this.handle = handle;
        this.listener = (TransactionalSubscription) handle.lane.subscription;
        this.batch = batch;
        this.request = request;
        this.invocation = context.pipeline().invocationOf(listener);
    }

    /**
     * Whether a transaction could not begin because the application or the server said no, as to a missing schema. Taken
     * for an outage of the database, each such event would rest a lane that other tenants share.
     */
    static boolean isRefusalOfTenant(Throwable error) {
        List<Throwable> causes = ErrorText.causes(error);
        Throwable root = causes.get(causes.size() - 1);
        // A bad value, an unknown database or schema, a missing object or privilege.
        return root instanceof SQLException sql
                ? String.valueOf(sql.getSQLState()).matches("(22|3D|3F|42)...")
                : root instanceof RuntimeException;
    }

    /** Throws an {@link SQLException} only before the listener has run. */
    abstract Outcome run() throws SQLException, RunHandle.Abandoned;

    /** Locks the lane and claims the events. */
    final Lock take(Session session) throws SQLException {
        if (context.pipeline().tenancy().choosesConnection(batch.first().event())) {
            context.pipeline().home().require(session.connection(), "run the listener in its tenant");
        }
        try {
            return lanes.take(session.connection(), request);
        } catch (SQLException e) {
            // Under snapshot isolation, that is how a changed lane shows.
            if (context.store().classify(e) == Fault.CONFLICT && session.rollBack(lanes::rollBack)) {
                return Refusal.LANE_LOST;
            }
            throw e;
        }
    }

    /** Delivers until the entries or the group's time run out. Returns what the listener threw, be it an Error. */
    final @Nullable Throwable deliver(Taken taken, ListenerTransaction tx) {
        claimedBefore = taken.claimedBefore();
        long deadline = System.nanoTime() + listener.grouping().maxTime().toNanos();
        try {
            do {
                int from = reached;
                Route<?> route = routeAt(reached++);
                while (route.batch() && reached < batch.size() && route.sharesBatchWith(routeAt(reached))) {
                    reached++;
                }
                call(route, from, tx);
            } while (reached < batch.size() && System.nanoTime() - deadline < 0 && !handle.isStopping());
            return null;
        } catch (Throwable error) {
            return error;
        }
    }

    /** What to record for the entries that ran. The others give their claims back. */
    final Progress progress() {
        List<Long> unclaim = new ArrayList<>();
        for (int i = claimedBefore.nextClearBit(reached); i < batch.size(); i = claimedBefore.nextClearBit(i + 1)) {
            unclaim.add(batch.entries().get(i).position());
        }
        return batch.cut(reached).applied(unclaim);
    }

    final Outcome applied(@Nullable Taken begun) {
        Observers observers = context.pipeline().observers();
        for (int i = 0; i < reached; i++) {
            Page.Entry entry = batch.entries().get(i);
            if (claimedBefore.get(i)) {
                observers.duplicate(listener.name());
            } else {
                observers.delivered(listener.name(), entry.event(), entry.attempts() + 1);
            }
        }
        return new Applied(batch.cut(reached), begun);
    }

    final Outcome failed(Throwable error, boolean connected) {
        Throwable redacted = redacted(error);
        if (KeyStoreDown.explains(error)) {
            return new Failed(redacted, reached, Fault.UNAVAILABLE, true);
        }
        Fault fault = ErrorText.causes(redacted).stream()
                .map(cause ->
                        cause instanceof SQLException sql ? context.store().classify(sql) : Fault.OTHER)
                .filter(kind -> kind == Fault.CONFLICT || kind == Fault.UNAVAILABLE)
                .findFirst()
                .orElse(Fault.OTHER);
        return new Failed(redacted, reached, connected ? fault : Fault.UNAVAILABLE);
    }

    final Throwable redacted(Throwable error) {
        return invocation.redacted(error);
    }

    private Route<?> routeAt(int index) {
        return listener.routeOf(batch.entries().get(index).event().type());
    }

    private <T> void call(Route<T> route, int from, ListenerTransaction tx) throws Exception {
        handle.calling(batch.entries().subList(from, reached));
        List<Invocation.Parcel> parcels = new ArrayList<>(reached - from);
        for (int i = claimedBefore.nextClearBit(from); i < reached; i = claimedBefore.nextClearBit(i + 1)) {
            Page.Entry entry = batch.entries().get(i);
            parcels.add(new Invocation.Parcel(entry.event(), entry.attempts() + 1));
        }
        if (!parcels.isEmpty()) {
            invocation.give(parcels, route.payloadClass(), tx::connection, events -> {
                route.handler().handle(Collections.unmodifiableList(events), tx);
                return true;
            });
        }
    }
}
