package dev.waybill.bench.contenders;

import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * For a peer that hands each event to an executor after the commit. Until it is opened it drops them, as a process that
 * died would, and so leaves a backlog in the table.
 */
final class ListenerThreads implements Executor {

    private final ExecutorService threads;
    private volatile boolean open;

    ListenerThreads(int count) {
        threads = Executors.newFixedThreadPool(count);
    }

    void open() {
        open = true;
    }

    boolean isOpen() {
        return open;
    }

    @Override
    public void execute(Runnable task) {
        if (open) {
            threads.execute(task);
        }
    }

    void finish() {
        threads.shutdown();
        try {
            threads.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
