package dev.waybill.internal.pruning;

import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.Threading;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.inbox.Release;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.Store;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Prunes in the background, at most half of the time. A node that finds another at it leaves the round to that one. */
public final class PruningJob {

    /** Walks from the start pass every row that is kept, so they get at most this share of the time. */
    private static final int FULL_WALK_SHARE = 20;

    private static final Duration STOP_PATIENCE = Duration.ofSeconds(1);

    private final Pruner pruner;
    private final Release release;
    private final Runnable committed;
    private final Connections connections;
    private final long intervalNanos;
    private final Trouble trouble = new Trouble("prune");
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Loop loop;
    private long nextRound;
    private long nextFullWalk = System.nanoTime();

    /** It runs ten times per retention period, but at least every minute and at most every second. */
    public PruningJob(
            Store store,
            Release release,
            Runnable committed,
            Connections connections,
            Duration shortestRetention,
            Threading threading) {
        this.loop = threading.loop("pruning", this::step);
        this.committed = committed;
        this.release = release;
        this.connections = connections;
        pruner = new Pruner(
                store, connections, (took, lockTaken) -> !lockTaken && !stopping.await(took, TimeUnit.NANOSECONDS));
        intervalNanos =
                TimeUnit.MILLISECONDS.toNanos(Math.max(1000, Math.min(60_000, shortestRetention.toMillis() / 10)));
    }

    public void start() {
        nextRound = System.nanoTime() + intervalNanos;
        loop.start();
    }

    public void stop() {
        stopping.countDown();
        loop.awaitEnd(STOP_PATIENCE, () -> {});
    }

    private long step() {
        long began = System.nanoTime();
        if (stopping.getCount() == 0) {
            return Loop.DONE;
        }
        if (began - nextRound >= 0) {
            boolean full = began - nextFullWalk >= 0;
            try {
                pruneOnce(full);
            } catch (InterruptedException e) {
                return Loop.DONE;
            }
            nextFullWalk = full ? began + FULL_WALK_SHARE * (System.nanoTime() - began) : nextFullWalk;
            nextRound = System.nanoTime() + intervalNanos;
        }
        return nextRound - System.nanoTime();
    }

    /** Messages go on when the one ahead of them is dealt with, unless the process that did so died or could not seal them. */
    private void finishReleases() throws SQLException {
        try (RetryingSession session = new RetryingSession(connections, Connections.PATIENCE)) {
            for (QueueStore.QueueKey queue : release.unblocked(session.connection())) {
                boolean more = true;
                while (more && stopping.getCount() > 0) {
                    more = release.step(session, queue);
                    committed.run();
                }
            }
        }
    }

    private void pruneOnce(boolean fromStart) throws InterruptedException {
        try {
            pruner.prune(fromStart);
            finishReleases();
            trouble.succeeded();
        } catch (SQLException | RuntimeException | Error e) {
            if (stopping.getCount() > 0) {
                trouble.failed(e);
            }
        }
    }
}
