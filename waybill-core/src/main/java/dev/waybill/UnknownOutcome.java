package dev.waybill;

/**
 * Thrown by an external listener that cannot tell whether its call had an effect, as after a gateway timeout. With a
 * {@link ServiceDown} or a {@link RetryAfter} as its cause, the outcome is still unknown, and the cause sets the pace.
 */
public class UnknownOutcome extends RuntimeException {

    public UnknownOutcome(String message) {
        super(message);
    }

    public UnknownOutcome(String message, Throwable cause) {
        super(message, cause);
    }
}
