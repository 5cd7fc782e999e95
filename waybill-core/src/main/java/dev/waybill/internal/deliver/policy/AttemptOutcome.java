package dev.waybill.internal.deliver.policy;

import java.time.Duration;

/**
 * How an attempt went wrong, for a listener, an external call or a relay.
 *
 * @param effectUnknown whether an outside effect may be there all the same
 * @param askedDelay how long the other side asked to be left alone, or zero
 */
public record AttemptOutcome(Kind kind, boolean effectUnknown, Duration askedDelay, String error) {

    public enum Kind {
        ERROR,
        /** An error, after which the asked delay replaces the backoff. */
        RETRY_AFTER,
        /** A listener says that its service is down, or a broker did not answer. */
        SERVICE_DOWN,
        /** No retry can help. */
        PERMANENT
    }

    public static AttemptOutcome of(Kind kind, String error) {
        return new AttemptOutcome(kind, false, Duration.ZERO, error);
    }
}
