package dev.waybill.internal.deliver.lane;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * When a lane wants its next run.
 *
 * @param delay null if only a wake-up should give it one
 */
record Next(Kind kind, @Nullable Duration delay) {

    enum Kind {
        IDLE,
        /** Wake-ups must wait for the delay too. */
        RESTING,
        /** It keeps its place in line, and waits for one of its subscription's slots. */
        NO_SLOT
    }

    static final Next AT_ONCE = idle(Duration.ZERO);
    static final Next NO_SLOT = new Next(Kind.NO_SLOT, null);

    static Next idle(@Nullable Duration dueIn) {
        return new Next(Kind.IDLE, dueIn);
    }

    static Next rest(Duration delay) {
        return new Next(Kind.RESTING, delay);
    }

    boolean resting() {
        return kind != Kind.IDLE;
    }
}
