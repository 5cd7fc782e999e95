package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.publish.ListenerTransaction;
import dev.waybill.internal.store.LaneStore.Bid;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.LaneStore.Taken;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call in a transaction of Waybill's own, on the turn's connection. */
final class DirectCall extends ListenerCall {

    private final Session session;
    private final @Nullable Taken begun;
    private final Supplier<@Nullable Bid> following;
    private boolean changedSession;

    /**
     * Chains calls, so that one's commit and the next one's beginning share a round trip.
     *
     * @param begun this call's transaction, if the call before has begun it
     * @param following asked just before the commit, for the step that would surely run next
     */
    DirectCall(
            DeliveryContext context,
            Turn turn,
            Order order,
            Session session,
            @Nullable Taken begun,
            Supplier<@Nullable Bid> following) {
        super(context, turn, order);
        this.begun = begun;
        this.following = following;
        this.session = session;
    }

    @Override
    Outcome run() throws SQLException, Turn.Abandoned {
        if (begun != null) {
            hold(begun);
        } else if (!take(session)) {
            return new LaneLost();
        }
        ListenerTransaction tx = context.publisher().forListener(session.connection());
        try {
            return runIn(tx);
        } finally {
            tx.restoreSession();
            changedSession = tx.changedSession();
        }
    }

    /** If so, the connection must go back to the pool before the lane's next transaction. */
    boolean changedSession() {
        return changedSession;
    }

    private Outcome runIn(ListenerTransaction tx) throws Turn.Abandoned {
        turn.enterListener(order.onTimeout(), tx::cancelStatement);
        Throwable error = deliver(tx);
        tx.end();
        turn.leaveListener();
        if (error != null) {
            return rolledBack(error);
        }

        Taken next;
        try {
            tx.writeHeld();
            mayChain &= !tx.changedSession();
            next = commit();
        } catch (SQLException | RuntimeException e) {
            tx.afterCommit(false);
            return rolledBack(e);
        }
        tx.afterCommit(true);
        return applied(next);
    }

    /** If the next take fails, this call seems to. Its lane's stamp has changed by then, so it is not charged. */
    private @Nullable Taken commit() throws SQLException {
        Progress progress = progress();
        Bid next = mayChain && order.bid().foresaw(progress) ? following.get() : null;
        if (next != null) {
            return lanes.commitAndTake(session.connection(), next);
        }
        lanes.commit(session.connection(), order.bid(), progress);
        return null;
    }

    private Outcome rolledBack(Throwable error) throws Turn.Abandoned {
        boolean connected = session.rollBack(lanes::rollBack);
        turn.requireCurrent();
        return failed(error, connected);
    }
}
