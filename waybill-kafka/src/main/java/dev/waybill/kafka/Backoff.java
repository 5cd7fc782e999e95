package dev.waybill.kafka;

import java.time.Duration;

/** Pauses that double, from a tenth of a second to five. */
final class Backoff {

    private static final long FIRST_MILLIS = 100;
    private static final long LONGEST_MILLIS = 5_000;

    private long millis = FIRST_MILLIS;

    Duration next() {
        Duration pause = Duration.ofMillis(millis);
        millis = Math.min(millis * 2, LONGEST_MILLIS);
        return pause;
    }

    void reset() {
        millis = FIRST_MILLIS;
    }
}
