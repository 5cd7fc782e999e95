package dev.waybill;

/**
 * Thrown by an external listener that knows that its call had no effect, as when the other side has refused it. An
 * attempt is spent, and the event is tried again, even under {@link ExternalListener#parkWhenUnsure}.
 */
public class NoEffect extends RuntimeException {

    public NoEffect(String message) {
        super(message);
    }

    public NoEffect(String message, Throwable cause) {
        super(message, cause);
    }
}
