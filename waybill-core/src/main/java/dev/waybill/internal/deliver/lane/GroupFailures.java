package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.testkit.ManualDelivery.FailedGroup;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The errors of a lane's groups. If each event then succeeds alone, nothing else has them. */
final class GroupFailures {

    private static final Logger log = LoggerFactory.getLogger(GroupFailures.class);
    private static final long QUIET_NANOS = Duration.ofMinutes(1).toNanos();

    private long quietUntil = System.nanoTime();
    private @Nullable FailedGroup first;

    synchronized void add(FailedGroup group) {
        if (first == null) {
            first = group;
        }
        if (System.nanoTime() - quietUntil >= 0) {
            quietUntil = System.nanoTime() + QUIET_NANOS;
            log.warn(
                    "Subscription {}: a group of {} events failed, and they run again alone."
                            + " This lane logs no other for a minute. {}",
                    group.subscription(),
                    group.events(),
                    group.error());
        }
    }

    /** The first since the last call. */
    synchronized @Nullable FailedGroup take() {
        FailedGroup taken = first;
        first = null;
        return taken;
    }
}
