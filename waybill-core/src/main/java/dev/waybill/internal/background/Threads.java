package dev.waybill.internal.background;

import dev.waybill.SetupException;
import dev.waybill.internal.check.Text;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Waybill's threads. They are daemons, so that a listener that never returns cannot keep the process alive. */
public final class Threads {

    private static final int FIRST_JDK_WITH_VIRTUAL = 21;

    /** Before it, a few calls that wait inside {@code synchronized} stop every virtual thread in the process. */
    private static final int FIRST_JDK_WITHOUT_PINNING = 24;

    /** The system property that turns virtual threads on or off. */
    private static final String VIRTUAL = "waybill.virtualThreads";

    private static final AtomicInteger COUNT = new AtomicInteger();

    private Threads() {}

    public static ThreadFactory factory(String job) {
        return named(job, Thread::new);
    }

    /** It starts its thread when it is first used. */
    static ScheduledExecutorService timers(String job) {
        ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(1, factory(job));
        timers.setRemoveOnCancelPolicy(true);
        return timers;
    }

    /** A thread for each task, which is virtual where that is safe. Shutting it down now interrupts them. */
    public static ExecutorService perTask(String job) {
        if (!wantsVirtual()) {
            return Executors.newCachedThreadPool(factory(job));
        }
        try {
            // By reflection, because this is compiled for Java 17.
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            Object virtual = Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder);
            return (ExecutorService) Executors.class
                    .getMethod("newThreadPerTaskExecutor", ThreadFactory.class)
                    .invoke(null, named(job, (ThreadFactory) virtual));
        } catch (ReflectiveOperationException hidden) {
            // As in a native image that was not told of these methods.
            return Executors.newCachedThreadPool(factory(job));
        }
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

    private static boolean wantsVirtual() {
        int jdk = Runtime.version().feature();
        String asked = System.getProperty(VIRTUAL, String.valueOf(jdk >= FIRST_JDK_WITHOUT_PINNING));
        if (!asked.equals("true") && !asked.equals("false")) {
            throw new SetupException(
                    "The system property " + VIRTUAL + " is " + Text.quote(asked) + ". Give true or false.");
        }
        return asked.equals("true") && jdk >= FIRST_JDK_WITH_VIRTUAL;
    }

    private static ThreadFactory named(String job, ThreadFactory kind) {
        // Listeners expect the class loader of the code that started the node.
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return task -> {
            Thread thread = kind.newThread(task);
            thread.setName("waybill-" + job + "-" + COUNT.incrementAndGet());
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            return thread;
        };
    }
}
