package dev.waybill.internal.delivery;

import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.publishing.ListenerTransaction;
import java.sql.SQLException;

/** A call in a transaction of Waybill's own, on the turn's connection. */
final class DirectCall extends ListenerCall {

    private final Session session;

    DirectCall(DeliveryContext context, Turn turn, Order order, Session session) {
        super(context, turn, order);
        this.session = session;
    }

    @Override
    Outcome run() throws SQLException, Turn.Abandoned {
        if (!take(session)) {
            return new LaneLost();
        }
        ListenerTransaction tx = context.publisher().forListener(session.connection());
        turn.enterListener(order.onTimeout(), tx::cancelStatement);
        Throwable error = deliver(tx);
        tx.end();
        turn.leaveListener();
        if (error != null) {
            return rolledBack(error);
        }

        try {
            tx.writeHeld();
            lanes.commit(session.connection(), turn.lane.ref, order.stamp(), progress());
        } catch (SQLException | RuntimeException e) {
            tx.afterCommit(false);
            return rolledBack(e);
        }
        tx.afterCommit(true);
        return applied();
    }

    private Outcome rolledBack(Throwable error) throws Turn.Abandoned {
        boolean connected = session.rollBack(lanes::rollBack);
        turn.requireCurrent();
        return failed(error, connected);
    }
}
