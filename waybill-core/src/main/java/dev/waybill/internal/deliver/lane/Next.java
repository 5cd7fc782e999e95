package dev.waybill.internal.deliver.lane;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * When a lane wants its next turn.
 *
 * @param delay null if only a wake-up should give it one
 * @param resting whether wake-ups must wait for the delay too
 */
record Next(@Nullable Duration delay, boolean resting) {

    static final Next AT_ONCE = new Next(Duration.ZERO, false);

    static Next idle(@Nullable Duration dueIn) {
        return new Next(dueIn, false);
    }

    static Next rest(Duration delay) {
        return new Next(delay, true);
    }
}
