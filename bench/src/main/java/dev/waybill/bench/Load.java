package dev.waybill.bench;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Runs numbered transactions on eight threads. */
final class Load {

    private static final int THREADS = 8;

    interface Work {
        void run(int number) throws Exception;
    }

    private Load() {}

    static void flatOut(int count, Work work) throws InterruptedException, ExecutionException {
        AtomicInteger next = new AtomicInteger();
        Callable<Boolean> thread = () -> {
            for (int number = next.getAndIncrement(); number < count; number = next.getAndIncrement()) {
                work.run(number);
            }
            return true;
        };
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(THREADS, thread))) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    static void paced(int count, int perSecond, Work work) throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        flatOut(count, number -> {
            long due = start + number * 1_000_000_000L / perSecond;
            while (due - System.nanoTime() > 0) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            work.run(number);
        });
    }
}
