package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.Threads;
import dev.waybill.internal.deliver.relay.Link;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.sequence.LogTail;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Subscription;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that run listeners and relays: it starts turns, abandons those that overrun, and stops them all. */
public final class Workers {

    private static final Logger log = LoggerFactory.getLogger(Workers.class);
    private static final long WATCH_MILLIS = 50;
    private static final Duration CLEAN_UP = Duration.ofSeconds(2);

    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(1);

    private final DeliveryContext context;
    private final Map<Integer, Link> links = new HashMap<>();
    private final TurnRunner runner;
    private final Scheduler scheduler;
    /** Unbounded, because the scheduler bounds the turns, and an abandoned one must not keep a place. */
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.factory("worker"));

    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(1, Threads.factory("timer"));

    public Workers(DeliveryContext context, Map<Integer, Subscription> subscriptions, int count, LogTail tail) {
        this.context = context;
        subscriptions.forEach((id, subscription) -> {
            if (subscription instanceof RelaySubscription relay) {
                links.put(id, new Link(relay, threads, context.pipeline()));
            }
        });
        this.runner = new TurnRunner(context, links, tail);
        this.scheduler = new Scheduler(subscriptions, count, timers, this::launch);
        timers.setRemoveOnCancelPolicy(true);
    }

    public Sequencer.Lanes lanes() {
        return scheduler;
    }

    public List<String> problems() {
        return scheduler.problems();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It runs until the timers are shut down.
    public void start() {
        if (!scheduler.subscriptions().isEmpty()) {
            timers.scheduleWithFixedDelay(this::abandonOverdue, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Waits for running listeners up to the timeout, and then rolls them back at no attempt. */
    public void stop(Duration drainTimeout) {
        scheduler.drain(drainTimeout);
        timers.shutdownNow();
        for (Turn turn : scheduler.turns()) {
            if (turn.abandon()) {
                log.warn(
                        "Listener {} did not finish in time to stop, and is rolled back.",
                        turn.lane.subscription.name());
                cutLoose(turn);
            }
        }
        List<Lane> unrecorded =
                scheduler.lanes().stream().filter(Lane::hasCountedVerdict).toList();
        if (!unrecorded.isEmpty()) {
            threads.execute(() -> recordVerdicts(unrecorded));
        }
        threads.shutdown();
        try {
            threads.awaitTermination(CLEAN_UP.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.shutdownNow();
    }

    private void launch(Turn turn, Served.Slot slot) {
        try {
            threads.execute(() -> play(turn, slot));
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            slot.trouble.failed(noThread);
            turn.end();
            scheduler.finished(turn, Next.rest(Duration.ofSeconds(1)), false);
        }
    }

    private void play(Turn turn, Served.Slot slot) {
        Next next = Next.rest(Duration.ofSeconds(1));
        try {
            next = runner.play(turn, slot.trouble);
        } catch (Turn.Abandoned e) {
            log.debug("A call to the listener {} has returned after it was given up.", turn.lane.subscription.name());
        } finally {
            if (turn.end()) {
                scheduler.finished(turn, next, false);
            } else {
                scheduler.unstuck(slot);
            }
        }
    }

    private void abandonOverdue() {
        try {
            for (Turn turn : scheduler.turns()) {
                if (turn.abandonIfOverdue()) {
                    cutLoose(turn);
                }
            }
        } catch (RuntimeException | Error e) {
            // Thrown on, it would end the watch for good.
            log.error("Could not check for listeners that have timed out.", e);
        }
    }

    /** On another thread, because cancelling waits for the server. */
    private void cutLoose(Turn turn) {
        Session session = turn.session();
        try {
            if (session != null) {
                threads.execute(() -> session.destroy(() -> cancel(turn, session)));
            }
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            Objects.requireNonNull(session).destroy();
        } finally {
            scheduler.finished(turn, Next.AT_ONCE, true);
        }
    }

    /** A server that is busy with a statement would not notice its client leave, and would keep the lane. */
    private void cancel(Turn turn, Session session) {
        // A driver opens a new connection for this, which on a silent network may never answer.
        Thread cancelling = Threads.factory("cancel").newThread(turn.statementCanceller());
        cancelling.start();
        Threads.join(cancelling, CANCEL_PATIENCE);
        try {
            context.store().sessions().cancel(session.connection());
        } catch (SQLException e) {
            log.debug("Could not cancel a listener's statement. The server's timeout will.", e);
        }
    }

    private void recordVerdicts(List<Lane> lanes) {
        try (Session session = context.connections().open(Connections.PATIENCE)) {
            for (Lane lane : lanes) {
                lane.recordVerdict(context, session.connection());
            }
        } catch (SQLException e) {
            log.warn("Could not record the end of some attempts. They count as spent, and are tried again.", e);
        }
    }
}
