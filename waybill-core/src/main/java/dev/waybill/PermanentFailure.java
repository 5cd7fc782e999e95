package dev.waybill;

/** Thrown by a listener to make its event FAILED at once, with no retries. It also counts as another error's cause. */
public class PermanentFailure extends RuntimeException {

    public PermanentFailure(String message) {
        super(message);
    }

    public PermanentFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
