package dev.waybill.demo;

import dev.waybill.cli.CommandFailure;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C into an exception on the main thread, and holds the JVM until that thread has cleaned up. */
final class Interruption implements AutoCloseable {

    private static final int CLEAN_UP_SECONDS = 20;

    private final CountDownLatch cleanedUp = new CountDownLatch(1);
    private volatile boolean requested;

    private Interruption() {}

    static Interruption watch() {
        Interruption interruption = new Interruption();
        Runtime.getRuntime().addShutdownHook(new Thread(interruption::holdShutdown));
        return interruption;
    }

    boolean requested() {
        return requested;
    }

    void check() {
        if (requested) {
            throw CommandFailure.failed("Interrupted.");
        }
    }

    @Override
    public void close() {
        cleanedUp.countDown();
    }

    private void holdShutdown() {
        requested = true;
        try {
            cleanedUp.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
