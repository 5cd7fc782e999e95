package dev.waybill;

import dev.waybill.internal.check.Arguments;
import java.time.Duration;

/**
 * How often a failing event is tried before it is FAILED. The delay doubles after each attempt, up to the ceiling, and
 * each wait is a random time between half of it and all of it. Whatever the schedule, an event is FAILED once five
 * attempts in a row have never finished, since it may be what kills the process.
 *
 * @param attempts how many in all, the first included
 * @param firstDelay the delay after the first attempt
 * @param maxDelay the ceiling
 */
public record Retry(int attempts, Duration firstDelay, Duration maxDelay) {

    /** For transactional listeners and relays: 20 attempts, from a second up to an hour apart, which take 4 to 8 hours. */
    public static final Retry DEFAULT = new Retry(20, Duration.ofSeconds(1), Duration.ofHours(1));

    /**
     * For external listeners and webhooks: 120 attempts with the same delays, which take 2 to 4.5 days. That outlasts a
     * partner's weekend, and ends within the 7 days for which an inbox recognises a repeat by default.
     */
    public static final Retry DEFAULT_EXTERNAL = attempts(120);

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
