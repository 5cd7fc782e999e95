package dev.waybill.cli.relay;

import dev.waybill.Waybill;
import dev.waybill.webhook.Verdict;
import io.javalin.config.RoutesConfig;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves the inboxes' paths. None of the port's threads waits for a sender or for the database, so neither can silence the
 * probes. What waits is bounded, and a request beyond a bound gets 503.
 */
final class InboxServer implements AutoCloseable {

    /** Each uses a connection. */
    static final int THREADS = 4;

    static final Verdict BUSY = new Verdict(503, "Too many requests are waiting. Send it again.", null);

    private static final Verdict NOT_READY = new Verdict(503, "The receiver is starting or stopping.", null);
    private static final int MAX_WAITING = 256;
    /** In an outage, each request ahead takes a timeout. The sender of one that has waited this long is giving up. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(10);

    /** Twice the largest body that a verifier can allow. */
    private static final int MEMORY = 32 << 20;

    private final List<InboxRoute> inboxes;
    private final Supplier<@Nullable Waybill> node;
    private final Duration bodyTimeout;
    /** In bytes of bodies. */
    private final Semaphore memory;

    private final ExecutorService storing = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            work -> new Thread(work, "waybill-webhook-inbox"));

    InboxServer(List<InboxRoute> inboxes, Supplier<@Nullable Waybill> node, Duration bodyTimeout) {
        this.inboxes = inboxes;
        this.node = node;
        this.bodyTimeout = bodyTimeout;
        this.memory = new Semaphore(MEMORY);
    }

    void addTo(RoutesConfig routes) {
        for (InboxRoute inbox : inboxes) {
            routes.post(
                    inbox.path(),
                    context -> context.future(() -> new InboxRequest(context, inbox.verifier(), memory)
                            .serve(bodyTimeout, genuine -> store(inbox, genuine))));
        }
    }

    @Override
    public void close() {
        storing.shutdownNow();
    }

    private CompletableFuture<Verdict> store(InboxRoute route, Verdict genuine) {
        Waybill running = node.get();
        if (running == null) {
            return CompletableFuture.completedFuture(NOT_READY);
        }
        long queued = System.nanoTime();
        try {
            return CompletableFuture.supplyAsync(
                    () -> System.nanoTime() - queued > MAX_WAIT.toNanos()
                            ? BUSY
                            : genuine.storeIn(running.intake(route.inbox())),
                    storing);
        } catch (RejectedExecutionException full) {
            return CompletableFuture.completedFuture(BUSY);
        }
    }
}
