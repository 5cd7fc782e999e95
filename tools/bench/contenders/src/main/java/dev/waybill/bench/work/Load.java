package dev.waybill.bench.work;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/**
 * Numbered transactions on eight threads. Each thread takes every eighth number, so that numbers with the same
 * remainder commit in their order, and the journal's order can be checked.
 *
 * @param perSecond or {@link #FLAT_OUT}
 * @param node which of the {@code nodes} that share the threads this is
 */
public record Load(int from, int to, int perSecond, int node, int nodes) {

    public static final int THREADS = 8;
    public static final int FLAT_OUT = 0;

    public interface Work {
        void run(int number) throws Exception;
    }

    public Load(int from, int to, int perSecond) {
        this(from, to, perSecond, 0, 1);
    }

    public void run(Work work) throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        List<Callable<Boolean>> shares = new ArrayList<>();
        for (int thread = node; thread < THREADS; thread += nodes) {
            int first = from + Math.floorMod(thread - from, THREADS);
            shares.add(() -> {
                for (int number = first; number < to; number += THREADS) {
                    awaitTurn(start, number);
                    work.run(number);
                }
                return true;
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(shares.size());
        try {
            for (Future<Boolean> done : threads.invokeAll(shares)) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private void awaitTurn(long start, int number) {
        long due = perSecond == FLAT_OUT ? start : start + (number - from) * 1_000_000_000L / perSecond;
        while (due - System.nanoTime() > 0) {
            LockSupport.parkNanos(due - System.nanoTime());
        }
    }
}
