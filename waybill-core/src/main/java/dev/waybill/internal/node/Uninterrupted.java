package dev.waybill.internal.node;

import dev.waybill.internal.background.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Runs the steps of a stop where its caller's interrupt cannot reach them. Each of their waits has a deadline, and one that
 * was cut short would leave attempts unrecorded, which the next node takes for a crash.
 */
final class Uninterrupted {

    private Uninterrupted() {}

    /** Returns when the steps are done, and leaves the caller interrupted if it was before or meanwhile. */
    static void run(Runnable steps) {
        try {
            CompletableFuture.runAsync(steps, Uninterrupted::start).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static void start(Runnable task) {
        try {
            Threads.factory("stop").newThread(task).start();
        } catch (OutOfMemoryError noThread) {
            task.run();
        }
    }
}
