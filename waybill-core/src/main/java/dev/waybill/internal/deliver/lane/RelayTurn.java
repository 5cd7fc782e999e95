package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.deliver.relay.Link;
import dev.waybill.internal.deliver.relay.Shipment;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * A relay's turn, once its page is read: take the lane, send, and only then record.
 *
 * <p>An event that kills the process would never be charged that way. So, as for listeners, a lane's first event after
 * a start goes alone and is counted beforehand, as is one whose last attempt never finished, and pages grow from there.
 */
final class RelayTurn {

    private final DeliveryContext context;
    private final LaneStore store;
    private final Gates gates;
    private final Turn turn;
    private final Lane lane;
    private final Session session;
    private final Link link;
    private final Page whole;

    RelayTurn(DeliveryContext context, Gates gates, Turn turn, Session session, Link link, Page page) {
        this.context = context;
        this.store = context.store().lanes();
        this.gates = gates;
        this.turn = turn;
        this.lane = turn.lane;
        this.session = session;
        this.link = link;
        this.whole = page;
    }

    Next play() throws SQLException, Turn.Abandoned {
        if (turn.isStopping()) {
            return Next.AT_ONCE;
        }
        Shipment all = shipmentOf(whole);
        if (!all.hasUnsent()) {
            return passOver(all.progress()) ? after(whole, all, false) : lost();
        }
        int first = all.firstUnsent();
        Page.Entry entry = whole.entries().get(first);
        Long unfinished = entry.unfinished();
        if (unfinished != null) {
            return resume(cut(first + 1), entry, unfinished);
        }
        if (lane.careful) {
            return sendCounted(cut(first + 1), whole.stamp(), entry);
        }
        Page page = cut(uncountedEnd(first));
        Shipment shipment = page.entries().size() == whole.entries().size() ? all : shipmentOf(page);
        return sendAndRecord(shipment, page.stamp(), shipment::progress) ? after(page, shipment, false) : lost();
    }

    /** The page as if it had ended after so many entries. */
    private Page cut(int count) {
        List<Page.Entry> entries = whole.entries();
        if (count == entries.size()) {
            return whole;
        }
        long through = whole.fromLog() ? entries.get(count).event().position() - 1 : whole.through();
        return new Page(
                whole.stamp(),
                whole.position(),
                through,
                whole.fromLog(),
                true,
                false,
                whole.dueIn(),
                entries.subList(0, count));
    }

    private int uncountedEnd(int first) {
        int most = Math.min(whole.entries().size(), first + lane.groupSize.next());
        int end = first + 1;
        while (end < most && whole.entries().get(end).unfinished() == null) {
            end++;
        }
        return end;
    }

    private Next resume(Page page, Page.Entry entry, long unfinished) throws SQLException, Turn.Abandoned {
        boolean spent = entry.attempts() >= lane.subscription.retry().attempts();
        if (!gates.admitSuspect()) {
            return Next.rest(Gates.REST);
        }
        try {
            // Getting the lane proves that nobody is still sending it.
            if (!store.advance(session.connection(), lane.ref, page.stamp(), parking(page))) {
                return lost();
            }
            if (!spent && !lane.keepsKillingTheProcess(context, session.connection(), entry, unfinished)) {
                return sendCounted(page, page.stamp() + 1, entry);
            }
            lane.verdict = Verdict.unfinished(entry, unfinished);
            lane.recordVerdict(context, session.connection());
            context.pendingChanged().run();
            return Next.AT_ONCE;
        } finally {
            gates.suspectSurvived();
        }
    }

    /** Sends the page's last entry, which is the only one that may go. A turn that breaks off leaves it a refund. */
    private Next sendCounted(Page page, long stamp, Page.Entry entry) throws SQLException, Turn.Abandoned {
        long position = entry.event().position();
        Attempt attempt = new Attempt(position, ThreadLocalRandom.current().nextLong());
        Verdict opening = Verdict.opening(entry, attempt);
        lane.verdict = opening;
        Duration lease = opening.lease(lane.subscription.retry());
        if (!store.beginAttempt(session.connection(), lane.ref, stamp, parking(page), attempt, lease)) {
            lane.verdict = null;
            return lost();
        }
        Shipment shipment = shipmentOf(page);
        if (!sendAndRecord(shipment, stamp + 1, shipment::progressOnceParked)) {
            lane.recordVerdict(context, session.connection());
            return lost();
        }
        lane.verdict = null;
        return after(page, shipment, true);
    }

    private Next after(Page page, Shipment shipment, boolean counted) {
        lane.contention.reset();
        if (!shipment.looksFurther()) {
            lane.alternateAfter(page);
        }
        lane.readNext(shipment.nextPageEvents(lane.limits().events()));
        boolean changedPending =
                counted || !page.fromLog() || !shipment.progress().park().isEmpty();
        if (changedPending) {
            context.pendingChanged().run();
        }
        boolean more = changedPending || shipment.hasUnsent() || page.more() || page.endsAtOversized();
        return shipment.pause().map(Next::rest).orElse(more ? Next.AT_ONCE : Next.idle(page.dueIn()));
    }

    private boolean passOver(Progress progress) throws SQLException {
        return progress.position() == whole.position()
                || store.advance(session.connection(), lane.ref, whole.stamp(), progress);
    }

    /** False if another transaction has the lane, or has changed it. */
    private boolean sendAndRecord(Shipment shipment, long stamp, Supplier<Progress> progress)
            throws SQLException, Turn.Abandoned {
        Duration timeout = lane.subscription.timeout().plus(ListenerCall.SERVER_GRACE);
        LaneStore.Bid bid = new LaneStore.Bid(lane.ref, stamp, List.of(), whole.through(), timeout);
        if (store.take(session.connection(), bid) == null) {
            return false;
        }
        boolean committed = false;
        try {
            shipment.send(turn::isStopping);
            turn.requireCurrent();
            store.commit(session.connection(), bid, progress.get());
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
        lane.careful = false;
        lane.groupSize.grow();
        return true;
    }

    private Shipment shipmentOf(Page page) {
        return new Shipment(link, lane.outages, lane.ref.firstBucket(), page);
    }

    private Next lost() {
        return Next.rest(lane.lost());
    }

    private static Progress parking(Page page) {
        List<Long> park = page.fromLog()
                ? page.entries().stream().map(entry -> entry.event().position()).toList()
                : List.of();
        return new Progress(page.through(), park, List.of(), List.of());
    }
}
