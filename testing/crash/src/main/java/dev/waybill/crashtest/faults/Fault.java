package dev.waybill.crashtest.faults;

import dev.waybill.crashtest.Plan;
import java.util.Locale;

/** The kinds of fault, each with the mean time between two of it. */
public enum Fault {
    KILL(30),
    KILL_AFTER_COMMIT(40),
    KILL_AFTER_EFFECT(40),
    KILL_AFTER_CALL(40),
    KILL_AFTER_CONFIRM(40),
    KILL_BEFORE_ACK(60),
    HALT(200),
    FREEZE(120),
    SILENCE(150),
    RESET(4),
    CUT_COMMIT(1),
    CLOCK_SKEW(90),
    DATABASE_CRASH(100),
    FAILOVER_ASYNC(90),
    FAILOVER_SYNC(90),
    FAILOVER_STAGED(90),
    BROKER_RESTART(200),
    BROKER_RESET(10),
    BROKER_SILENCE(120),
    /** No fault, and not counted as one: a node closes in good order and starts again. */
    ROLLING_RESTART(60);

    private final int everySeconds;

    Fault(int everySeconds) {
        this.everySeconds = everySeconds;
    }

    /** As the command line and the report write it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean needsBroker() {
        return name().startsWith("BROKER") || this == KILL_AFTER_CONFIRM || this == KILL_BEFORE_ACK;
    }

    public boolean isFailover() {
        return name().startsWith("FAILOVER");
    }

    int everyMillis(Plan.Faults faults) {
        boolean cheap = this == RESET || this == CUT_COMMIT || this == BROKER_RESET;
        return (int) (everySeconds * 1000 / (cheap ? faults.cheap() : faults.costly()));
    }

    boolean outlastsLeases() {
        return this == FREEZE || this == SILENCE || this == BROKER_SILENCE;
    }
}
