package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.deliver.relay.Link;
import dev.waybill.internal.sequence.LogTail;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.RetryStore;
import dev.waybill.spi.TransactionManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plays one turn: reads a page and takes its steps, until they or the turn's time run out. */
final class TurnRunner {

    private static final int PROMPT_SECONDS = 2;
    private static final Duration GATE_REST = Duration.ofMillis(10);

    private final DeliveryContext context;
    private final LaneStore store;
    private final Map<Integer, Link> links;
    private final LogTail tail;
    private final Gates gates = new Gates();
    private final @Nullable Managing managing;

    TurnRunner(DeliveryContext context, Map<Integer, Link> links, LogTail tail) {
        this.tail = tail;
        this.links = links;
        this.context = context;
        this.store = context.store().lanes();
        TransactionManager manager = context.transactionManager();
        this.managing = manager == null ? null : new Managing(manager);
    }

    Next play(Turn turn, Trouble trouble) throws Turn.Abandoned {
        turn.begin();
        Lane lane = turn.lane;
        if (lane.wantsOversized) {
            if (!gates.oversized.tryAcquire()) {
                return Next.rest(GATE_REST);
            }
            turn.releaseAtEnd(gates.oversized::release);
        }
        try {
            Next next = connectAndWork(turn);
            trouble.succeeded();
            lane.outage.reset();
            return next;
        } catch (SQLException | RuntimeException | Error e) {
            turn.requireCurrent();
            trouble.failed(e);
            lane.judgeTimeout(false);
            return Next.rest(lane.outage.next());
        }
    }

    private Next connectAndWork(Turn turn) throws SQLException, Turn.Abandoned {
        try (TurnSession session = new TurnSession(context.connections(), turn)) {
            try {
                Next next = work(turn, session);
                releaseAfterOutage(turn.lane, session);
                session.giveBack();
                return next;
            } catch (SQLException | RuntimeException | Error e) {
                // It may lead to a demoted primary, or still have the limits of a listener's transaction.
                session.destroy();
                throw e;
            }
        }
    }

    private void releaseAfterOutage(Lane lane, TurnSession session) throws SQLException, Turn.Abandoned {
        if (lane.outages.owesRelease()) {
            int released =
                    context.store().retries().release(session.connection(), lane.ref.subscription(), Duration.ZERO);
            if (released < RetryStore.RELEASED_AT_ONCE) {
                lane.outages.released();
            }
            if (released > 0) {
                lane.releasedRetries = true;
                context.pendingChanged().run();
            }
        }
    }

    private Next work(Turn turn, TurnSession session) throws SQLException, Turn.Abandoned {
        Lane lane = turn.lane;
        Bookmark bookmark = lane.bookmark;
        lane.bookmark = null;
        if (bookmark != null && !lane.mustRead) {
            Page page = bookmark.nextPage(tail, lane.subscription.routes());
            if (page != null) {
                return deliverUnread(turn, session, page, bookmark);
            }
        }
        if (lane.timedOut()) {
            lane.judgeTimeout(
                    session.connection().isValid(PROMPT_SECONDS) && turn.age().toSeconds() < PROMPT_SECONDS);
        }
        lane.recordVerdict(context, session.connection());

        lane.mustRead = false;
        long readAt = System.nanoTime();
        Page page = store.read(session.connection(), lane.ref, lane.limits());
        lane.wantsOversized = page.endsAtOversized();
        if (!page.fromLog() && page.entries().isEmpty() && !page.endsAtOversized()) {
            throw new SQLException("A pending event is missing from the log. Restore it, or delete its pending row.");
        }
        lane.dropVerdictIfPassed(page);
        lane.poll(page);
        if (lane.isAnothers(page)) {
            return Next.rest(lane.lost());
        }
        expect(session, page);
        Link link = links.get(lane.ref.subscription());
        return link == null
                ? deliver(turn, session, page, readAt)
                : new RelayTurn(context, gates, turn, session.get(), link, page).play();
    }

    private Next deliverUnread(Turn turn, TurnSession session, Page page, Bookmark from)
            throws SQLException, Turn.Abandoned {
        if (page.entries().isEmpty()) {
            turn.lane.bookmark = from;
            return Next.idle(null);
        }
        expect(session, page);
        if (!from.isTrusted()) {
            // The pool took its time, and the connection may lead to another server.
            return Next.AT_ONCE;
        }
        Next next = deliver(turn, session, page, from.readAt());
        return turn.lane.takeBackLoss() ? Next.AT_ONCE : next;
    }

    private void expect(TurnSession session, Page page) throws SQLException, Turn.Abandoned {
        context.pipeline().expect(session.connection(), page.entries().stream().map(Page.Entry::event));
    }

    private Next deliver(Turn turn, TurnSession session, Page page, long readAt) throws SQLException, Turn.Abandoned {
        Lane lane = turn.lane;
        Worklist work = new Worklist(page, lane.listener());
        StepRunner steps = new StepRunner(context, gates, managing, turn, session, work);
        Next early = null;
        try {
            // One step even when the read has used up the time, or a slow database would stop all progress.
            for (boolean first = true; early == null && work.hasMore(); first = false) {
                boolean yields = !steps.hasBegun() && (first ? turn.isStopping() : turn.shouldYield());
                early = yields ? Next.AT_ONCE : steps.takeStep();
            }
        } finally {
            if (steps.changedPending()) {
                context.pendingChanged().run();
            }
        }
        if (early != null && early.resting()) {
            if (work.used() > 0) {
                lane.alternateAfter(page);
            }
            return early;
        }
        lane.turnEnded(page, work.used());
        if (early != null || page.more() || page.endsAtOversized() || !page.fromLog() || steps.changedPending()) {
            return Next.AT_ONCE;
        }
        lane.contention.reset();
        if (page.plain() != null && lane.verdict == null && !lane.isShared()) {
            lane.bookmark = new Bookmark(work.stamp(), page.through(), page.plain(), readAt);
            tail.want();
        }
        return Next.idle(page.dueIn());
    }
}
