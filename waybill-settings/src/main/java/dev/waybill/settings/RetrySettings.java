package dev.waybill.settings;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.Retry;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A retry schedule. What a subscription's leaves out comes from the node's.
 *
 * @param attempts How many attempts an event gets before it is FAILED, the first included. Default: 20, and 120 for
 *     external listeners and webhooks.
 * @param firstDelay Delay after the first attempt. It doubles after each. Default: 1s.
 * @param maxDelay Ceiling of the delay. Default: 1h.
 */
public record RetrySettings(
        @Nullable Integer attempts,
        @Nullable Duration firstDelay,
        @Nullable Duration maxDelay) {

    Retry over(Retry inherited, Place place) {
        Retry counted = place.in("attempts")
                .make(attempts, count -> new Retry(count, inherited.firstDelay(), inherited.maxDelay()))
                .orElse(inherited);
        Duration first = requireNonNullElse(firstDelay, inherited.firstDelay());
        Duration max = requireNonNullElse(maxDelay, inherited.maxDelay());
        return place.make(counted, it -> it.withDelays(first, max)).orElse(counted);
    }
}
