package dev.waybill.modulith;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Interrupts this thread unless it is closed in time. A send on another thread would lose the tenant and the trace. */
final class Deadline implements AutoCloseable {

    private final Thread thread = Thread.currentThread();
    private final CompletableFuture<Boolean> timer = new CompletableFuture<>();
    private boolean closed;
    private boolean expired;

    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    Deadline(Duration limit) {
        timer.completeOnTimeout(true, limit.toMillis(), MILLISECONDS).thenRun(this::expire);
    }

    private synchronized void expire() {
        if (!closed) {
            expired = true;
            thread.interrupt();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.complete(false);
        if (expired) {
            Thread.interrupted();
        }
    }
}
