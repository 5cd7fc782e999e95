package dev.waybill.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns SIGTERM and SIGINT into a request to stop. The JVM would exit with 143 or 130, which a supervisor takes for a
 * failure, so the shutdown hook waits for the work to end and then halts with a status of its own.
 */
public final class StopSignal implements AutoCloseable {

    /** A start that is stuck, as on a silent network, has nothing to drain. */
    private static final Duration GRACE_WHILE_STARTING = Duration.ofSeconds(2);

    private final CountDownLatch asked = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Thread hook = new Thread(this::stop, "waybill-stop");
    private volatile boolean running;
    private volatile int status;

    public StopSignal() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Returns whether the request came in that time. */
    public boolean comesWithin(Duration time) throws InterruptedException {
        return asked.await(time.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** From now on, the process ends only once this has been closed. */
    public void await() throws InterruptedException {
        running = true;
        asked.await();
    }

    public void exitWith(int exitStatus) {
        status = exitStatus;
    }

    @Override
    public void close() {
        ended.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyStopping) {
            // The hook ends the process.
        }
    }

    private void stop() {
        asked.countDown();
        try {
            if (!ended.await(GRACE_WHILE_STARTING.toMillis(), TimeUnit.MILLISECONDS) && running) {
                ended.await();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Runtime.getRuntime().halt(status);
    }
}
