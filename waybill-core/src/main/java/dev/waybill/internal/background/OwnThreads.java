package dev.waybill.internal.background;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Gives each job a thread of its own, which spares every wake-up a handover. */
public final class OwnThreads implements Threading {

    private record OwnPool(ExecutorService threads, ScheduledExecutorService timers) implements Pool {

        @Override
        public void execute(Runnable task) {
            threads.execute(task);
        }

        @Override
        public void stop(Duration patience) {
            timers.shutdownNow();
            threads.shutdown();
            try {
                threads.awaitTermination(patience.toNanos(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            threads.shutdownNow();
        }
    }

    @Override
    public Loop loop(String job, LongSupplier step) {
        ThreadFactory factory = Threads.factory(job);
        return new Loop(step, task -> factory.newThread(task).start(), null);
    }

    @Override
    public Pool forLanes() {
        return new OwnPool(Executors.newCachedThreadPool(Threads.factory("worker")), Threads.timers("timer"));
    }

    @Override
    public Pool forCalls() {
        return new OwnPool(Threads.perTask("call"), Threads.timers("timeouts"));
    }
}
