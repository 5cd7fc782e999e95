package dev.waybill.crashtest;

import dev.waybill.crashtest.faults.Fault;
import dev.waybill.crashtest.workload.Mix;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run is to do.
 *
 * @param shops how many nodes the shop has
 * @param seconds how long the faults overlap at most, after those that are timed
 * @param rate the events per second that the publishers aim at
 * @param timeoutSeconds in place of every timeout and lease, or 0 for the library's defaults
 */
public record Plan(
        Database database,
        @Nullable Transport broker,
        boolean pgBouncer,
        boolean cdc,
        boolean spring,
        boolean tenants,
        int shops,
        int seconds,
        long seed,
        int rate,
        Mix mix,
        int timeoutSeconds,
        Faults faults,
        Until until) {

    public enum Database {
        POSTGRES,
        MYSQL,
        MARIADB
    }

    public enum Transport {
        RABBITMQ,
        KAFKA
    }

    /**
     * Which faults strike, and how often.
     *
     * @param kinds those that overlap
     * @param timed those that first strike alone, to be timed
     * @param cheap how many times as often as usual the kinds strike that only break connections
     * @param costly the same for the others
     */
    public record Faults(List<Fault> kinds, List<Fault> timed, double cheap, double costly) {}

    /**
     * The counts at which the faults stop. With both at 0, only the time counts.
     *
     * @param deliveries to listeners that take one event at a time
     */
    public record Until(long deliveries, long faults) {

        public boolean isSet() {
            return deliveries > 0 || faults > 0;
        }
    }

    public boolean failsOver() {
        return faults.kinds().stream().anyMatch(Fault::isFailover);
    }

    /** Longer than any lease or timeout of the shop's: a listener has 30 s by default, and 4 s of grace. */
    public Duration longerThanAnyLease() {
        return Duration.ofSeconds(timeoutSeconds == 0 ? 36 : timeoutSeconds + 3);
    }
}
