package dev.waybill.spring.config;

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
record RetryProperties(
        @Nullable Integer attempts,
        @Nullable Duration firstDelay,
        @Nullable Duration maxDelay) {

    /** The node's schedule as external listeners get it: unless its attempts are given, they keep their own default. */
    static Retry forExternal(@Nullable RetryProperties given, Retry node) {
        return given != null && given.attempts() != null
                ? node
                : Retry.DEFAULT_EXTERNAL.withDelays(node.firstDelay(), node.maxDelay());
    }

    Retry over(Retry inherited) {
        return new Retry(
                requireNonNullElse(attempts, inherited.attempts()),
                requireNonNullElse(firstDelay, inherited.firstDelay()),
                requireNonNullElse(maxDelay, inherited.maxDelay()));
    }
}
