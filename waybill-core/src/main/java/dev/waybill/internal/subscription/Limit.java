package dev.waybill.internal.subscription;

import java.time.Duration;

/**
 * A bound on an external listener's calls.
 *
 * @param spacing the least average time between calls, or zero
 */
public record Limit(int concurrency, Duration spacing) {

    public static final Limit NONE = new Limit(Integer.MAX_VALUE, Duration.ZERO);

    public Limit withConcurrency(int calls) {
        return new Limit(calls, spacing);
    }

    public Limit withSpacing(Duration time) {
        return new Limit(concurrency, time);
    }

    public boolean boundsConcurrency() {
        return concurrency != NONE.concurrency;
    }

    public boolean boundsRate() {
        return !spacing.isZero();
    }
}
