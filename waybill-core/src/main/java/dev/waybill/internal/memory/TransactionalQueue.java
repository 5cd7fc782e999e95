package dev.waybill.internal.memory;

import dev.waybill.PermanentFailure;
import dev.waybill.TenantContext;
import dev.waybill.Transaction;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.deliver.policy.AttemptOutcome;
import dev.waybill.internal.deliver.policy.Decision;
import dev.waybill.internal.deliver.policy.Failures;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.deliver.policy.RetryPolicy;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sealing.Invocation;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.subscription.Route;
import dev.waybill.internal.subscription.TransactionalSubscription;
import dev.waybill.internal.testkit.ManualDelivery.FailedGroup;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A transactional listener in memory. Each call has a transaction of its own. */
final class TransactionalQueue extends MemoryQueue {

    /** Rolls back the first of two deliveries. */
    private static final class Repeat extends RuntimeException {}

    private final TransactionalSubscription listener;
    private final MemoryLog log;
    private final MemoryPublisher publisher;
    private final DeliveryPipeline pipeline;
    private final Failures failures;

    /** Up to this position events run alone, to find the one that made their batch fail. */
    private long aloneThrough;

    private @Nullable FailedGroup failedGroup;

    TransactionalQueue(
            TransactionalSubscription listener, MemoryLog log, MemoryPublisher publisher, DeliveryPipeline pipeline) {
        super(listener);
        this.listener = listener;
        this.log = log;
        this.publisher = publisher;
        this.pipeline = pipeline;
        this.failures = new Failures(
                listener.name(),
                new RetryPolicy(listener.retry(), null, Duration.ZERO, RetryPolicy.OnUnknown.REPEAT, Duration.ZERO),
                new OutageTracker(listener.name(), listener.retry(), false, OutageTracker.realTime()),
                pipeline.observers(),
                pipeline.tenancy());
    }

    Optional<FailedGroup> takeFailedGroup() {
        Optional<FailedGroup> taken = Optional.ofNullable(failedGroup);
        failedGroup = null;
        return taken;
    }

    @Override
    boolean joins(List<Owed> batch, Owed next) {
        Owed first = batch.get(0);
        return first.event.position() > aloneThrough
                && first.error == null
                && next.error == null
                && batch.size() < listener.maxGroup()
                && routeOf(first).sharesBatchWith(routeOf(next))
                && pipeline.tenancy().mayShareTransaction(first.event, next.event);
    }

    @Override
    void attempt(List<Owed> batch) {
        Invocation invocation = pipeline.invocationOf(listener);
        try (TenantContext.Scope tenant = pipeline.tenancy().enter(batch.get(0).event)) {
            if (repeats) {
                callAndRollBack(batch, invocation);
            }
            publisher.inTransaction(tx -> call(routeOf(batch.get(0)), batch, invocation, tx));
        } catch (Throwable error) {
            failed(batch, invocation.redacted(error));
            return;
        }
        for (Owed each : batch) {
            each.done = true;
            pipeline.observers().delivered(listener.name(), each.event, each.attempts + 1);
        }
    }

    private void callAndRollBack(List<Owed> batch, Invocation invocation) throws Exception {
        try {
            publisher.inTransaction(tx -> {
                call(routeOf(batch.get(0)), batch, invocation, tx);
                throw new Repeat();
            });
        } catch (Repeat meant) {
            // The second delivery follows.
        }
    }

    private <T> boolean call(Route<T> route, List<Owed> batch, Invocation invocation, Transaction tx) throws Exception {
        List<Invocation.Parcel> parcels = batch.stream()
                .map(each -> new Invocation.Parcel(each.event, each.attempts + 1))
                .toList();
        try {
            return invocation.give(parcels, route.payloadClass(), Keys.Held.NOTHING, events -> {
                route.handler().handle(Collections.unmodifiableList(events), tx);
                return true;
            });
        } finally {
            // A listener may leave its thread interrupted, which would fail whatever ran next.
            Thread.interrupted();
        }
    }

    private void failed(List<Owed> batch, Throwable error) {
        Owed last = batch.get(batch.size() - 1);
        if (batch.size() > 1) {
            aloneThrough = last.event.position();
            if (failedGroup == null) {
                failedGroup = new FailedGroup(listener.name(), batch.size(), ErrorText.of(error));
            }
            return;
        }
        boolean permanent = ErrorText.causes(error).stream().anyMatch(PermanentFailure.class::isInstance);
        AttemptOutcome outcome = AttemptOutcome.of(
                permanent ? AttemptOutcome.Kind.PERMANENT : AttemptOutcome.Kind.ERROR, ErrorText.of(error));
        last.attempts++;
        Decision decision =
                failures.decide(new Failures.Failure(0, last.event, last.attempts, 0, null, false, outcome));
        failures.report(last.event, last.attempts, decision);
        last.failed(log.now(), decision.delay(), decision.mark(), decision.error());
    }

    private Route<?> routeOf(Owed each) {
        return listener.routeOf(each.event.type());
    }
}
