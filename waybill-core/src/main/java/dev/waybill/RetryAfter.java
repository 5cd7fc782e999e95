package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import java.time.Duration;

/** Thrown by an external listener whose call surely had no effect, to say when the next attempt should come. */
public class RetryAfter extends RuntimeException {

    private static final Duration LONGEST = Duration.ofDays(365);

    private final Duration delay;

    /** The delay often comes from the other side, so one below zero or above a year is brought into that range. */
    public RetryAfter(Duration delay, String message) {
        super(message);
        this.delay =
                required("delay", delay).isNegative() ? Duration.ZERO : delay.compareTo(LONGEST) > 0 ? LONGEST : delay;
    }

    public Duration delay() {
        return delay;
    }
}
