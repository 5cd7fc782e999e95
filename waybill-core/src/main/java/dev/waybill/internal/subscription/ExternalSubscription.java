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
 * @param totalLimit what holds for all nodes together, as the limit for each tenant does
 */
public record ExternalSubscription(
        Terms terms,
        Routes<ExternalRoute<?>> routes,
        ExternalListener.@Nullable Lookup lookup,
        boolean parks,
        Limit nodeLimit,
        Limit totalLimit,
        Limit tenantLimit,
        Duration lease,
        @Nullable Duration expireAfter,
        @Nullable Duration maxOutage,
        boolean wantsIncoming)
        implements Subscription {

    /** A call starts within this time of its lease, or not at all. */
    public static final Duration TIME_TO_START = Duration.ofSeconds(2);

    /** Under a shorter lease, a pause or a restart of the database would repeat calls that have ended. */
    private static final Duration LEAST_DEFAULT_LEASE = Duration.ofSeconds(15);

    /**
     * No node can tell a dead node from one that has lost the database and is still calling. So a lease outlasts its
     * call's timeout, unless the listener has a lookup, and waits that long after a takeover in any case.
     */
    public static Duration defaultLease(Duration timeout, boolean hasLookup) {
        Duration covering = timeout.plus(TIME_TO_START);
        return hasLookup || covering.compareTo(LEAST_DEFAULT_LEASE) < 0 ? LEAST_DEFAULT_LEASE : covering;
    }

    public boolean hasTotalLimit() {
        return !totalLimit.equals(Limit.NONE);
    }

    public boolean hasTenantLimit() {
        return !tenantLimit.equals(Limit.NONE);
    }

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
