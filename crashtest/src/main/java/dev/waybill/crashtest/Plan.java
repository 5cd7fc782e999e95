package dev.waybill.crashtest;

import dev.waybill.crashtest.faults.Fault;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run is to do.
 *
 * @param shops how many nodes the shop has
 * @param seconds how long the faults overlap, after those that are timed
 * @param rate the events per second that the publishers aim at
 * @param timeoutSeconds in place of every timeout and lease, or 0 for the library's defaults
 * @param timed the kinds of fault that first strike alone, to be timed
 */
public record Plan(
        Database database,
        @Nullable Transport broker,
        boolean cdc,
        int shops,
        int seconds,
        long seed,
        int rate,
        int timeoutSeconds,
        List<Fault> timed) {

    public enum Database {
        POSTGRES,
        MYSQL,
        MARIADB
    }

    public enum Transport {
        RABBITMQ,
        KAFKA
    }

    /** Longer than any lease or timeout of the shop's: a listener has 30 s by default, and 4 s of grace. */
    public Duration longerThanAnyLease() {
        return Duration.ofSeconds(timeoutSeconds == 0 ? 36 : timeoutSeconds + 3);
    }
}
