package dev.waybill.internal.deliver.external;

import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
import dev.waybill.ServiceDown;
import dev.waybill.TenantContext;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sealing.Invocation;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.subjects.KeyStoreDown;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.subscription.ExternalRoute;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One attempt on its own thread. The first result counts: the listener's, the timeout's or the stop's. */
final class Call {

    final Lease lease;
    final long began;
    /** Its lease's, and those of any later leases of its event while it ran. Only the dispatcher's thread uses it. */
    final List<Attempt> attempts = new ArrayList<>();

    private final int subscriptionId;
    private final ExternalSubscription subscription;
    private final boolean maySend;
    private final Consumer<Call> ended;
    private @Nullable Thread thread;
    private @Nullable Future<?> timeout;
    private @Nullable Result result;
    private volatile boolean reachedListener;

    /** One that may not send only asks the lookup. */
    Call(
            int subscriptionId,
            ExternalSubscription subscription,
            Lease lease,
            boolean maySend,
            long began,
            Consumer<Call> ended) {
        this.subscriptionId = subscriptionId;
        this.subscription = subscription;
        this.lease = lease;
        this.maySend = maySend;
        this.began = began;
        this.ended = ended;
        attempts.add(lease.attempt());
    }

    synchronized void cancelAtEnd(Future<?> timer) {
        timeout = timer;
    }

    void run(DeliveryPipeline pipeline) {
        synchronized (this) {
            if (result != null) {
                return;
            }
            thread = Thread.currentThread();
        }
        Invocation invocation = pipeline.invocationOf(subscription);
        Result own;
        try (TenantContext.Scope scope = pipeline.tenancy().enter(lease.event())) {
            own = attempt(
                    Objects.requireNonNull(
                            subscription.routes().find(lease.event().type())),
                    invocation);
        } catch (Throwable error) {
            boolean lacksKeys = error instanceof KeyStoreDown && !reachedListener;
            own = new Result.Threw(
                    lacksKeys
                            ? new ServiceDown(String.valueOf(error.getMessage()), error)
                            : invocation.redacted(error));
        }
        synchronized (this) {
            thread = null;
        }
        end(own);
    }

    void timeOut() {
        Thread running;
        synchronized (this) {
            running = thread;
        }
        StackTraceElement[] where = running == null ? new StackTraceElement[0] : running.getStackTrace();
        end(new Result.Threw(ErrorText.timeout(subscription.timeout(), where)));
    }

    /** Gives the call its result unless it has one, and interrupts it if it is still running. */
    void end(Result first) {
        synchronized (this) {
            if (result != null) {
                return;
            }
            result = first;
            if (thread != null) {
                thread.interrupt();
            }
            if (timeout != null) {
                timeout.cancel(false);
            }
        }
        ended.accept(this);
    }

    synchronized Result result() {
        return Objects.requireNonNull(result);
    }

    /** False if it failed before that, as when the payload could not be opened. It then sends nothing later either. */
    boolean reachedListener() {
        return reachedListener;
    }

    private synchronized boolean hasEnded() {
        return result != null;
    }

    private <T> Result attempt(ExternalRoute<T> route, Invocation invocation) throws Exception {
        return invocation.give(
                List.of(new Invocation.Parcel(lease.event(), lease.number())),
                route.payloadClass(),
                Keys.Held.NOTHING,
                events -> askOrSend(route, events.get(0).forExternal(subscriptionId, lease.keepsBareId())));
    }

    private <T> Result askOrSend(ExternalRoute<T> route, ExternalEvent<T> event) throws Exception {
        reachedListener = true;
        ExternalListener.Lookup lookup = subscription.lookup();
        if (lookup != null && lease.uncertain() && lookup.effectExists(event)) {
            return new Result.Confirmed();
        }
        // A lookup that outlasted the timeout must not go on to send, since the next attempt may have begun.
        if (!maySend || hasEnded()) {
            return new Result.Absent();
        }
        route.call().handle(event);
        return new Result.Confirmed();
    }
}
