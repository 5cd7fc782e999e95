package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.Pool;
import dev.waybill.internal.background.Threads;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.sequence.LogTail;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.subscription.Subscription;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that run listeners and relays: it starts runs, abandons those that overrun, and stops them all. */
public final class Workers {

    private static final Logger log = LoggerFactory.getLogger(Workers.class);
    private static final long WATCH_MILLIS = 50;
    private static final Duration CLEAN_UP = Duration.ofSeconds(2);

    private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(1);

    private final DeliveryContext context;
    private final LaneRun.Shared shared;
    private final Scheduler scheduler;
    /** Unbounded, because the scheduler bounds the runs, and an abandoned one must not keep a place. */
    private final Pool threads;

    /** Whether a look for overdue runs is scheduled. An idle database costs none. */
    private final AtomicBoolean watching = new AtomicBoolean();

    public Workers(
            DeliveryContext context, Map<Integer, Subscription> subscriptions, int count, LogTail tail, Pool threads) {
        this.threads = threads;
        this.context = context;
        this.shared = LaneRun.Shared.of(context, tail);
        List<Lane.Common> served = subscriptions.entrySet().stream()
                .map(each -> Lane.Common.of(each.getKey(), each.getValue(), context.pipeline(), threads.atOnce(), true))
                .toList();
        this.scheduler = new Scheduler(served, count, threads.timers(), this::launch);
    }

    public Sequencer.Lanes lanes() {
        return scheduler;
    }

    public List<String> problems() {
        return scheduler.problems();
    }

    /** Starts no more runs. */
    public void beginStop() {
        scheduler.beginDrain();
    }

    public boolean isCalling() {
        return scheduler.runs().stream().anyMatch(RunHandle::isInListener);
    }

    /** After {@link #beginStop}. Returns whether all runs have ended in time. */
    public boolean awaitEnd(Duration patience) {
        scheduler.drain(patience);
        return scheduler.runs().isEmpty();
    }

    /** Waits for running listeners up to the timeout, and then rolls them back at no attempt. */
    public void stop(Duration drainTimeout) {
        scheduler.drain(drainTimeout);
        for (RunHandle run : scheduler.runs()) {
            if (run.abandon()) {
                log.warn(
                        "Listener {} did not finish in time to stop, and is rolled back.",
                        run.lane.subscription.name());
                cutLoose(run);
            }
        }
        List<Lane> unrecorded =
                scheduler.lanes().stream().filter(Lane::hasCountedAttempt).toList();
        if (!unrecorded.isEmpty()) {
            threads.atOnce().execute(() -> recordAttempts(unrecorded));
        }
        threads.stop(CLEAN_UP);
    }

    private void launch(RunHandle run) {
        try {
            watch();
            threads.execute(() -> work(run));
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            run.lane.trouble.failed(noThread);
            run.end();
            scheduler.finished(run, Next.rest(Duration.ofSeconds(1)), false);
        }
    }

    private void work(RunHandle run) {
        Next next = Next.rest(Duration.ofSeconds(1));
        try {
            next = new LaneRun(shared, run).run();
        } catch (RunHandle.Abandoned e) {
            log.debug("A call to the listener {} has returned after it was given up.", run.lane.subscription.name());
        } finally {
            if (run.end()) {
                scheduler.finished(run, next, false);
            } else {
                scheduler.unstuck(run);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It logs what goes wrong.
    private void watch() {
        if (watching.compareAndSet(false, true)) {
            threads.timers().schedule(this::abandonOverdue, WATCH_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private void abandonOverdue() {
        watching.set(false);
        try {
            for (RunHandle run : scheduler.runs()) {
                watch();
                String timeout = run.abandonIfOverdue();
                if (timeout != null) {
                    run.lane.timeout = timeout;
                    cutLoose(run);
                }
            }
        } catch (RuntimeException | Error e) {
            log.error("Could not check for listeners that have timed out.", e);
        }
    }

    /** On another thread, because cancelling waits for the server. */
    private void cutLoose(RunHandle run) {
        Session session = run.session();
        try {
            if (session != null) {
                threads.atOnce().execute(() -> session.destroy(() -> cancel(run, session)));
            }
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            Objects.requireNonNull(session).destroy();
        } finally {
            scheduler.finished(run, Next.AT_ONCE, true);
        }
    }

    /** A server that is busy with a statement would not notice its client leave, and would keep the lane. */
    private void cancel(RunHandle run, Session session) {
        // A driver opens a new connection for this, which on a silent network may never answer.
        Thread cancelling = Threads.factory("cancel").newThread(run.statementCanceller());
        cancelling.start();
        Threads.join(cancelling, CANCEL_PATIENCE);
        try {
            context.store().sessions().cancel(session.connection());
        } catch (SQLException e) {
            log.debug("Could not cancel a listener's statement. The server's timeout will.", e);
        }
    }

    private void recordAttempts(List<Lane> lanes) {
        try (Session session = context.connections().open(Connections.PATIENCE)) {
            for (Lane lane : lanes) {
                String timeout = lane.timeout;
                if (timeout != null) {
                    lane.timedOut(timeout, true);
                }
                lane.recordAttempt(context.store().lanes(), session.connection());
            }
        } catch (SQLException e) {
            log.warn("Could not record the end of some attempts. They count as spent, and are tried again.", e);
        }
    }
}
