package dev.waybill.internal.memory;

import dev.waybill.internal.deliver.external.ManualAttempts;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LeaseStore.Disposition;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.LeaseStore.Settlement;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** An external listener in memory. Its calls and their outcomes are the real ones. */
final class ExternalQueue extends MemoryQueue {

    private final MemoryLog log;
    private final ManualAttempts attempts;

    ExternalQueue(int id, ExternalSubscription listener, MemoryLog log, DeliveryPipeline pipeline) {
        super(listener);
        this.log = log;
        Instant origin = log.now();
        this.attempts = new ManualAttempts(
                id,
                listener,
                pipeline,
                () -> Duration.between(origin, log.now()).toNanos(),
                () -> paused = true);
    }

    @Override
    boolean joins(List<Owed> batch, Owed next) {
        return false;
    }

    @Override
    void attempt(List<Owed> batch) {
        Owed one = batch.get(0);
        Lease lease = new Lease(
                one.event,
                new Attempt(one.event.position(), 0),
                one.attempts + 1,
                /* takenOver= */ false,
                one.uncertain,
                /* suspect= */ false,
                /* claimed= */ false,
                log.ageOf(one.event),
                one.outage(log.now()),
                /* keepsBareId= */ false);
        Settlement settlement = attempts.make(lease, repeats);
        Disposition disposition = settlement.disposition();
        one.done = disposition == Disposition.DONE || disposition == Disposition.EXPIRED;
        if (!one.done) {
            one.attempts += settlement.refund() ? 0 : 1;
            one.uncertain |= settlement.uncertain();
            Duration delay = disposition == Disposition.FAILED ? null : settlement.delay();
            one.failed(log.now(), delay, settlement.mark(), settlement.error());
        } else if (owed.size() == 1) {
            attempts.caughtUp();
        }
    }
}
