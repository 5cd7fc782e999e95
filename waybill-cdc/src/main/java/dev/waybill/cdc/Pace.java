package dev.waybill.cdc;

import java.time.Duration;

/**
 * A feed's timeouts.
 *
 * @param silence after this long without a byte, either side gives the other up. Heartbeats come at half of it.
 * @param slotWait how long one try at a replication slot waits for open transactions
 * @param advance how often the slot lets go of the WAL that has been read
 */
record Pace(Duration silence, Duration slotWait, Duration advance) {

    static final Pace DEFAULT = new Pace(Duration.ofSeconds(5), Duration.ofSeconds(10), Duration.ofSeconds(15));

    /** For logging in and for ordinary statements. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    int silenceMillis() {
        return Math.toIntExact(silence.toMillis());
    }
}
