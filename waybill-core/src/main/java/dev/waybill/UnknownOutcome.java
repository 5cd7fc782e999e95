package dev.waybill;

/** Thrown by an external listener that cannot tell whether its call had an effect, as after a gateway timeout. */
public class UnknownOutcome extends RuntimeException {

    public UnknownOutcome(String message) {
        super(message);
    }

    public UnknownOutcome(String message, Throwable cause) {
        super(message, cause);
    }
}
