package dev.waybill.internal.delivery;

import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.relay.Link;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.Page;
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
    private final Gates gates = new Gates();
    private final @Nullable Managing managing;

    TurnRunner(DeliveryContext context, Map<Integer, Link> links) {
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
                session.giveBack();
                return next;
            } catch (SQLException | RuntimeException | Error e) {
                // It may lead to a demoted primary, or still have the limits of a listener's transaction.
                session.destroy();
                throw e;
            }
        }
    }

    private Next work(Turn turn, TurnSession session) throws SQLException, Turn.Abandoned {
        Lane lane = turn.lane;
        if (lane.timedOut()) {
            lane.judgeTimeout(
                    session.connection().isValid(PROMPT_SECONDS) && turn.age().toSeconds() < PROMPT_SECONDS);
        }
        lane.recordVerdict(context, session.connection());

        Page page = store.read(session.connection(), lane.ref, lane.limits());
        lane.wantsOversized = page.endsAtOversized();
        if (!page.fromLog() && page.entries().isEmpty() && !page.endsAtOversized()) {
            throw new SQLException("A pending event is missing from the log. Restore it, or delete its pending row.");
        }
        context.reception().expect(session.connection(), page.entries().stream().map(Page.Entry::event));
        Link link = links.get(lane.ref.subscription());
        if (link != null) {
            return new RelayTurn(context, gates, turn, session.get(), link, page).play();
        }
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
            return early;
        }
        lane.turnEnded(page, work.used());
        if (early != null || page.more() || page.endsAtOversized() || !page.fromLog() || steps.changedPending()) {
            return Next.AT_ONCE;
        }
        lane.contention.reset();
        return Next.idle(page.dueIn());
    }
}
