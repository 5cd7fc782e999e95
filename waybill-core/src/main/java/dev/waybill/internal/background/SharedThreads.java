package dev.waybill.internal.background;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** The threads that all of a node's tenants' databases share. A database that has nothing to do holds none. */
public final class SharedThreads implements Threading {

    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.factory("tenants"));
    private final ExecutorService callThreads = Threads.perTask("tenants-call");
    private final ScheduledExecutorService timers = Threads.timers("tenants-timer");
    private final Gate steps = new Gate(8, Duration.ofMillis(100), 256, threads, timers);
    private final Gate runs = new Gate(16, Duration.ofMillis(500), 128, threads, timers);
    private final Gate starts = new Gate(4, Duration.ofSeconds(2), 64, threads, timers);

    @Override
    public Loop loop(String job, LongSupplier step) {
        return new Loop(step, steps, timers);
    }

    /** For long steps, such as a migration, which must not hold up the others. */
    public Loop slowLoop(LongSupplier step) {
        return new Loop(step, starts, timers);
    }

    @Override
    public Pool forLanes() {
        return new Share(runs, threads);
    }

    @Override
    public Pool forCalls() {
        return new Share(callThreads, callThreads);
    }

    /** For short work, which takes its turn with the loops' steps. */
    public Executor inLine() {
        return steps;
    }

    /** For work that does not wait in line. */
    public Executor atOnce() {
        return threads;
    }

    public void stop() {
        timers.shutdownNow();
        threads.shutdownNow();
        callThreads.shutdownNow();
    }

    /** One database's tasks, so that they can be stopped apart from the others'. */
    private final class Share implements Pool {
        private final Executor queued;
        private final Executor unqueued;
        private final Set<Thread> running = new HashSet<>();
        private int unfinished;
        private boolean stopped;

        Share(Executor queued, Executor unqueued) {
            this.queued = queued;
            this.unqueued = unqueued;
        }

        @Override
        public void execute(Runnable task) {
            execute(queued, task);
        }

        @Override
        public Executor atOnce() {
            return task -> execute(unqueued, task);
        }

        @Override
        public ScheduledExecutorService timers() {
            return timers;
        }

        @Override
        public synchronized void stop(Duration patience) {
            stopped = true;
            long deadline = System.nanoTime() + patience.toNanos();
            try {
                for (long left = patience.toNanos(); left > 0 && unfinished > 0; left = deadline - System.nanoTime()) {
                    TimeUnit.NANOSECONDS.timedWait(this, left);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            running.forEach(Thread::interrupt);
        }

        private synchronized void execute(Executor executor, Runnable task) {
            if (stopped) {
                throw new RejectedExecutionException("The database is no longer served.");
            }
            executor.execute(() -> run(task));
            unfinished++;
        }

        private void run(Runnable task) {
            synchronized (this) {
                running.add(Thread.currentThread());
            }
            try {
                task.run();
            } finally {
                synchronized (this) {
                    running.remove(Thread.currentThread());
                    unfinished--;
                    notifyAll();
                }
            }
        }
    }
}
