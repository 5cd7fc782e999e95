package dev.waybill.internal.background;

import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Waybill's threads. They are daemons, so that a listener that never returns cannot keep the process alive. */
public final class Threads {

    private static final AtomicInteger COUNT = new AtomicInteger();

    private Threads() {}

    public static ThreadFactory factory(String job) {
        // Listeners expect the class loader of the code that started the node.
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return task -> {
            Thread thread = new Thread(task, "waybill-" + job + "-" + COUNT.incrementAndGet());
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            return thread;
        };
    }

    /** Waits for a thread that was asked to end. If it does not, interrupts it and frees it from what blocks it. */
    public static void awaitEnd(Thread thread, Duration patience, Runnable unblock) {
        if (!join(thread, patience)) {
            thread.interrupt();
            unblock.run();
            join(thread, patience);
        }
    }

    /** Whether the thread ended in time. An interrupt ends the wait, and is kept. */
    public static boolean join(Thread thread, Duration patience) {
        try {
            thread.join(Math.max(1, patience.toMillis()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }
}
