package dev.waybill.crashtest.workload;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A node's side of its talk with the harness: it reports on standard output, and stops in a window when told to. */
final class Stage {

    private record Trap(Window window, CountDownLatch released) {}

    private final AtomicReference<@Nullable Trap> armed = new AtomicReference<>();
    private volatile CountDownLatch released = new CountDownLatch(0);

    void say(String line) {
        System.out.println(line);
    }

    /** Counts something for the report. */
    void did(String what) {
        say("did " + what);
    }

    void arm(Window window) {
        released = new CountDownLatch(1);
        armed.set(new Trap(window, released));
    }

    boolean isArmed(Window window) {
        Trap trap = armed.get();
        return trap != null && trap.window() == window;
    }

    void release() {
        armed.set(null);
        released.countDown();
    }

    /** The first thread to pass an armed window stays in it until it is released. */
    void pass(Window window) {
        Trap trap = armed.get();
        if (trap != null
                && trap.window() == window
                && (window == Window.BEFORE_TAKE || armed.compareAndSet(trap, null))) {
            say("at " + window);
            try {
                trap.released().await();
            } catch (InterruptedException timedOut) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
