package dev.waybill.internal.deliver.relay;

import dev.waybill.Event;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A relay's destination, as all its lanes on this node use it. Calls run on other threads, so that a lane can record
 * what was confirmed and end its transaction whatever the destination does.
 */
public final class Link {

    /** Lets a destination that keeps its deadline give its own answer. It is well within the server's grace. */
    private static final Duration GRACE = Duration.ofMillis(500);
    /** One for each lane that a relay can have, and as many for calls that ignore their interrupt. */
    private static final int MAX_CALLS = 128;

    final RelaySubscription relay;
    final DeliveryPipeline pipeline;
    private final Executor threads;
    private final Semaphore calls = new Semaphore(MAX_CALLS);

    public Link(RelaySubscription relay, Executor threads, DeliveryPipeline pipeline) {
        this.pipeline = pipeline;
        this.relay = relay;
        this.threads = threads;
    }

    public boolean goesToEndpoints() {
        return relay.endpoints() != null;
    }

    /** Returns one receipt for each event, by the deadline. */
    List<Receipt> send(List<Event<byte[]>> events, Duration deadline) throws InterruptedException {
        FutureTask<List<Receipt>> call = new FutureTask<>(() -> call(events, deadline));
        Throwable cause;
        try {
            threads.execute(call);
            return call.get(deadline.plus(GRACE).toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            cause = new TimeoutException(
                    "The destination did not answer within the relay's timeout of " + Text.of(relay.timeout()) + ".");
        } catch (ExecutionException e) {
            cause = Objects.requireNonNullElse(e.getCause(), e);
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            cause = noThread;
        } finally {
            call.cancel(true);
        }
        return Collections.nCopies(events.size(), new Receipt.Unconfirmed(cause));
    }

    private List<Receipt> call(List<Event<byte[]>> events, Duration deadline) {
        if (!calls.tryAcquire()) {
            throw new IllegalStateException(
                    MAX_CALLS + " calls to the destination have not returned. It is called again when one does.");
        }
        try {
            List<Receipt> receipts =
                    List.copyOf(Objects.requireNonNull(relay.destination()).send(events, deadline));
            if (receipts.size() != events.size()) {
                throw new IllegalStateException("The destination gave " + receipts.size() + " receipts for "
                        + events.size() + " events. It must give one for each.");
            }
            return receipts;
        } finally {
            calls.release();
        }
    }
}
