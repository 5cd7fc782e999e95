package dev.waybill;

import dev.waybill.internal.check.Arguments;
import java.time.Duration;

/**
 * How often a failing event is tried before it is FAILED. The delay doubles after each attempt, up to the ceiling, and
 * each wait is a random time between half of it and all of it.
 *
 * @param attempts how many in all, the first included
 * @param firstDelay the delay after the first attempt
 * @param maxDelay the ceiling
 */
public record Retry(int attempts, Duration firstDelay, Duration maxDelay) {

    /** Ten attempts from one second up, which take four to nine minutes. */
    public static final Retry DEFAULT = new Retry(10, Duration.ofSeconds(1), Duration.ofHours(1));

    public Retry {
        Arguments.between("attempts", attempts, 1, Integer.MAX_VALUE);
        Arguments.between("firstDelay", firstDelay, Duration.ofMillis(1), Duration.ofDays(365));
        Arguments.between("maxDelay", maxDelay, firstDelay, Duration.ofDays(365));
    }

    /** So many attempts, with the default delays. */
    public static Retry attempts(int attempts) {
        return new Retry(attempts, DEFAULT.firstDelay, DEFAULT.maxDelay);
    }

    public Retry withDelays(Duration firstDelay, Duration maxDelay) {
        return new Retry(attempts, firstDelay, maxDelay);
    }
}
