package dev.waybill.crashtest.faults;

import dev.waybill.crashtest.workload.SharedClock;
import java.time.Duration;
import java.util.Optional;

/**
 * A fault that has landed.
 *
 * @param from when delivery could begin to resume: the fault's time, or that of a stopped server's return
 * @param lasts how long it stays at least
 * @param lift ends it: starts the dead node, thaws the frozen one or restores the network
 */
record Blow(long from, Duration lasts, Runnable lift) {

    static Optional<Blow> over() {
        return lasting(Duration.ZERO, () -> {});
    }

    static Optional<Blow> lasting(Duration lasts, Runnable lift) {
        return Optional.of(new Blow(SharedClock.millis(), lasts, lift));
    }

    void end() throws InterruptedException {
        Thread.sleep(Math.max(0, from + lasts.toMillis() - SharedClock.millis()));
        lift.run();
    }
}
