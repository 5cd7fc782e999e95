package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import java.time.Duration;

/**
 * Thrown by an external listener when the other side is unavailable and the call surely had no effect. It spends no
 * attempt, and the listener slows to single probes until one succeeds.
 */
public class ServiceDown extends RuntimeException {

    private static final Duration LONGEST = Duration.ofHours(1);

    private final Duration pause;

    public ServiceDown(String message) {
        this(Duration.ZERO, message);
    }

    /** No call is made from this node for so long. One mistaken answer must not stop all for days, so an hour is the most. */
    public ServiceDown(Duration pause, String message) {
        super(message);
        this.pause =
                required("pause", pause).isNegative() ? Duration.ZERO : pause.compareTo(LONGEST) > 0 ? LONGEST : pause;
    }

    public ServiceDown(String message, Throwable cause) {
        super(message, cause);
        this.pause = Duration.ZERO;
    }

    public Duration pause() {
        return pause;
    }
}
