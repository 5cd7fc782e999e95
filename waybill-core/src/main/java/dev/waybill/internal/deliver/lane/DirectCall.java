package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.publish.ListenerTransaction;
import dev.waybill.internal.store.LaneStore.Lock;
import dev.waybill.internal.store.LaneStore.LockRequest;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.LaneStore.Refusal;
import dev.waybill.internal.store.LaneStore.Taken;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A call in a transaction of Waybill's own. Its commit and the next call's beginning may share a round trip. */
final class DirectCall extends ListenerCall {

    private final Session session;
    private final @Nullable Taken begun;
    private final @Nullable LockRequest following;
    private boolean changedSession;

    /**
     * @param begun this call's transaction, if the call before has begun it
     * @param following what would run next if this one succeeds
     */
    DirectCall(
            DeliveryContext context,
            RunHandle handle,
            Batch batch,
            LockRequest request,
            Session session,
            @Nullable Taken begun,
            @Nullable LockRequest following) {
        super(context, handle, batch, request);
        this.session = session;
        this.begun = begun;
        this.following = following;
    }

    @Override
    Outcome run() throws SQLException, RunHandle.Abandoned {
        Lock lock = begun == null ? take(session) : begun;
        if (!(lock instanceof Taken taken)) {
            return new Refused((Refusal) lock);
        }
        ListenerTransaction tx = context.publisher().forListener(session.connection());
        Outcome outcome = runIn(taken, tx);
        tx.restoreSession();
        changedSession = tx.changedSession();
        return outcome;
    }

    /** If so, the connection must go back to the pool before the lane's next transaction. */
    boolean changedSession() {
        return changedSession;
    }

    private Outcome runIn(Taken taken, ListenerTransaction tx) throws RunHandle.Abandoned {
        handle.enterListener(tx::cancelStatement);
        Throwable error = deliver(taken, tx);
        tx.end();
        handle.leaveListener();
        if (error != null) {
            return rolledBack(error);
        }
        Taken next;
        try {
            tx.writeHeld();
            next = commit(taken.mayChain() && !tx.changedSession() && !handle.shouldYield());
        } catch (SQLException | RuntimeException e) {
            tx.afterCommit(false);
            return rolledBack(e);
        }
        tx.afterCommit(true);
        return applied(next);
    }

    /** If the next take fails, this call seems to. Its lane's stamp has changed by then, so it is not charged. */
    private @Nullable Taken commit(boolean mayChain) throws SQLException {
        Progress progress = progress();
        if (mayChain && following != null && request.foresaw(progress)) {
            return lanes.commitAndTake(session.connection(), request, following) instanceof Taken next ? next : null;
        }
        lanes.commit(session.connection(), request, progress);
        return null;
    }

    private Outcome rolledBack(Throwable error) throws RunHandle.Abandoned {
        boolean connected = session.rollBack(lanes::rollBack);
        handle.requireCurrent();
        return failed(error, connected);
    }
}
