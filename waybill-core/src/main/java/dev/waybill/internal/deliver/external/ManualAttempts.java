package dev.waybill.internal.deliver.external;

import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.LeaseStore.Settlement;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.time.Duration;
import java.util.function.LongSupplier;

/** The attempts of an external listener under test. They run on the caller's thread, and nothing times them. */
public final class ManualAttempts {

    private final int id;
    private final ExternalSubscription subscription;
    private final DeliveryPipeline pipeline;
    private final OutageTracker outages;
    private final Outcomes outcomes;

    /** The clock gives nanoseconds from zero, with the time that was skipped. */
    public ManualAttempts(
            int id,
            ExternalSubscription subscription,
            DeliveryPipeline pipeline,
            LongSupplier clock,
            Runnable serviceGone) {
        this.id = id;
        this.subscription = subscription;
        this.pipeline = pipeline;
        this.outages = new OutageTracker(subscription.name(), subscription.retry(), false, clock);
        this.outcomes = new Outcomes(subscription, outages, pipeline, serviceGone);
    }

    public Settlement make(Lease lease, boolean repeats) {
        Settlement withoutCall = outcomes.withoutCall(lease, 0);
        return withoutCall != null ? withoutCall : outcomes.afterCall(callOrRepeat(lease, repeats));
    }

    /** No event is left to try. */
    public void caughtUp() {
        outages.caughtUp(0);
    }

    /** A repeat goes as after an unknown outcome: a lookup is asked first, and a listener that parks gets none. */
    private Call callOrRepeat(Lease lease, boolean repeats) {
        boolean maySend = outcomes.maySend(lease);
        Call first = call(lease, maySend);
        boolean repeat = repeats && !subscription.parks() && first.result() instanceof Result.Confirmed;
        return repeat && maySend ? call(changed(lease, lease.number() + 1, true, lease.age()), true) : first;
    }

    private Call call(Lease lease, boolean maySend) {
        Call call = new Call(id, subscription, lease, maySend, outages.now(), ended -> {});
        call.run(pipeline);
        // A listener may leave its thread interrupted, which would fail whatever ran next.
        Thread.interrupted();
        return call;
    }

    static Lease changed(Lease lease, int number, boolean uncertain, Duration age) {
        return new Lease(
                lease.event(),
                lease.attempt(),
                number,
                lease.takenOver(),
                uncertain,
                lease.suspect(),
                lease.claimed(),
                age,
                lease.outage(),
                lease.keepsBareId());
    }
}
