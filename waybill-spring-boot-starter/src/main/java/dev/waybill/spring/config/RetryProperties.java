package dev.waybill.spring.config;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.Retry;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A retry schedule. What a subscription's leaves out comes from the node's.
 *
 * @param attempts How many attempts an event gets before it is FAILED, the first included. Default: 10.
 * @param firstDelay Delay after the first attempt. It doubles after each. Default: 1s.
 * @param maxDelay Ceiling of the delay. Default: 1h.
 */
record RetryProperties(
        @Nullable Integer attempts,
        @Nullable Duration firstDelay,
        @Nullable Duration maxDelay) {

    Retry over(Retry inherited) {
        return new Retry(
                requireNonNullElse(attempts, inherited.attempts()),
                requireNonNullElse(firstDelay, inherited.firstDelay()),
                requireNonNullElse(maxDelay, inherited.maxDelay()));
    }
}
