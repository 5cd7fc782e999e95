package dev.waybill.internal.subscription;

import dev.waybill.ExternalListener;
import dev.waybill.Status;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A listener that runs outside any transaction.
 *
 * @param lookup what to ask after an unknown outcome, if anything
 * @param parks whether an unknown outcome makes the event FAILED
 * @param spacing the least average time between calls
 */
public record ExternalSubscription(
        Terms terms,
        Routes<ExternalRoute<?>> routes,
        ExternalListener.@Nullable Lookup lookup,
        boolean parks,
        int concurrency,
        Duration spacing,
        Duration lease,
        @Nullable Duration expireAfter,
        @Nullable Duration maxOutage,
        boolean wantsIncoming)
        implements Subscription {

    /** Its lane only copies events to the pending table, so one is enough. */
    @Override
    public int lanes() {
        return 1;
    }

    @Override
    public Status.Kind kind() {
        return Status.Kind.EXTERNAL;
    }
}
