package dev.waybill.internal.background;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs tasks in their order, so many at a time. One that takes long stops counting and keeps its thread, so that a database
 * which hangs holds up no other. Only such tasks add threads, up to a bound.
 */
final class Gate implements Executor {

    private static final Logger log = LoggerFactory.getLogger(Gate.class);

    private final int places;
    private final long patienceNanos;
    private final int mostThreads;
    private final Executor threads;
    private final ScheduledExecutorService timers;
    private final Deque<Runnable> queue = new ArrayDeque<>();
    private final List<Runner> runners = new ArrayList<>();
    private boolean watching;

    private static final class Runner {
        long since = System.nanoTime();
    }

    Gate(int places, Duration patience, int mostThreads, Executor threads, ScheduledExecutorService timers) {
        this.places = places;
        this.patienceNanos = patience.toNanos();
        this.mostThreads = mostThreads;
        this.threads = threads;
        this.timers = timers;
    }

    @Override
    public synchronized void execute(Runnable task) {
        queue.add(task);
        admit();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    private void admit() {
        try {
            while (!queue.isEmpty() && prompt() < places && runners.size() < mostThreads) {
                Runner runner = new Runner();
                Runnable first = queue.getFirst();
                threads.execute(() -> work(runner, first));
                queue.removeFirst();
                runners.add(runner);
            }
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            log.debug("A task waits for a thread.", noThread);
        }
        if (!queue.isEmpty() && !watching && !timers.isShutdown()) {
            timers.schedule(this::lookAgain, patienceNanos / 2, TimeUnit.NANOSECONDS);
            watching = true;
        }
    }

    private synchronized void lookAgain() {
        watching = false;
        admit();
    }

    private void work(Runner runner, Runnable first) {
        for (Runnable task = first; task != null; task = next(runner)) {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                log.error("A background task has failed.", e);
            }
            // An interrupt was meant for that task alone.
            Thread.interrupted();
        }
    }

    private synchronized @Nullable Runnable next(Runner runner) {
        runner.since = System.nanoTime();
        Runnable task = prompt() <= places ? queue.poll() : null;
        if (task == null) {
            runners.remove(runner);
        }
        return task;
    }

    private long prompt() {
        long now = System.nanoTime();
        return runners.stream()
                .filter(runner -> now - runner.since < patienceNanos)
                .count();
    }
}
