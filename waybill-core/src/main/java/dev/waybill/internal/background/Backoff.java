package dev.waybill.internal.background;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Waits that double up to a ceiling, with jitter, so that nodes that failed together do not come back together. */
public final class Backoff {

    private final Duration first;
    private final Duration ceiling;
    private int failures;

    public Backoff(Duration first, Duration ceiling) {
        this.first = first;
        this.ceiling = ceiling;
    }

    /** For a database that is down. The ceiling bounds how long delivery takes to resume. */
    public static Backoff forOutage() {
        return new Backoff(Duration.ofMillis(50), Duration.ofSeconds(2));
    }

    /** A random time between half and all of the delay after so many failures. */
    public static Duration after(int failures, Duration first, Duration ceiling) {
        return after(failures, first, ceiling, ThreadLocalRandom.current().nextDouble());
    }

    /** A jitter of 0 gives half of the delay, and 1 all of it. */
    public static Duration after(int failures, Duration first, Duration ceiling, double jitter) {
        double full = Math.min((double) ceiling.toNanos(), first.toNanos() * Math.pow(2, failures - 1.0));
        return Duration.ofNanos((long) (full * (1 + jitter) / 2));
    }

    public Duration next() {
        failures = Math.min(failures + 1, Long.SIZE);
        return after(failures, first, ceiling);
    }

    public void reset() {
        failures = 0;
    }
}
