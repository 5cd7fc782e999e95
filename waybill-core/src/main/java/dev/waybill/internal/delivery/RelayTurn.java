package dev.waybill.internal.delivery;

import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.relay.Link;
import dev.waybill.internal.relay.Shipment;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** A relay's turn, once its page is read: take the lane, send, and only then record. */
final class RelayTurn {

    private final DeliveryContext context;
    private final LaneStore store;
    private final Turn turn;
    private final Lane lane;
    private final Session session;
    private final Link link;
    private final Page page;

    RelayTurn(DeliveryContext context, Turn turn, Session session, Link link, Page page) {
        this.context = context;
        this.store = context.store().lanes();
        this.turn = turn;
        this.lane = turn.lane;
        this.session = session;
        this.link = link;
        this.page = page;
    }

    Next play() throws SQLException, Turn.Abandoned {
        if (turn.isStopping()) {
            return Next.AT_ONCE;
        }
        if (page.dueIn() == null && page.entries().isEmpty()) {
            link.outage().caughtUp(lane.ref.firstBucket());
        }
        Shipment shipment = new Shipment(link, lane.ref.firstBucket(), page);
        if (!(shipment.hasUnsent() ? sendAndRecord(shipment) : passOver(shipment.progress()))) {
            return Next.rest(lane.lost());
        }
        lane.contention.reset();
        if (!shipment.looksFurther()) {
            lane.alternateAfter(page);
        }
        lane.readNext(shipment.nextPageEvents(lane.limits().events()));
        boolean changedPending = !page.fromLog() || !shipment.progress().park().isEmpty();
        if (changedPending) {
            context.pendingChanged().run();
        }
        boolean more = changedPending || shipment.hasUnsent() || page.more() || page.endsAtOversized();
        return shipment.pause().map(Next::rest).orElse(more ? Next.AT_ONCE : Next.idle(page.dueIn()));
    }

    private boolean passOver(Progress progress) throws SQLException {
        return progress.position() == page.position()
                || store.advance(session.connection(), lane.ref, page.stamp(), progress);
    }

    /** False if another transaction has the lane, or has changed it. */
    private boolean sendAndRecord(Shipment shipment) throws SQLException, Turn.Abandoned {
        Duration timeout = lane.subscription.timeout().plus(ListenerCall.SERVER_GRACE);
        if (store.take(session.connection(), lane.ref, page.stamp(), List.of(), timeout) == null) {
            return false;
        }
        boolean committed = false;
        try {
            shipment.send(turn::isStopping);
            turn.requireCurrent();
            store.commit(session.connection(), lane.ref, page.stamp(), shipment.progress());
            committed = true;
        } catch (InterruptedException e) {
            // Only a node that has run out of time to stop interrupts a turn.
            throw new Turn.Abandoned();
        } finally {
            if (!committed) {
                // Whatever the store set up for this transaction goes with the connection.
                session.destroy();
            }
        }
        shipment.recorded();
        return true;
    }
}
