package dev.waybill;

/**
 * Thrown by an external listener when the other side says that it will take nothing more. The event is FAILED, and the
 * subscription is paused until a person resumes it, so that its other events wait and do not fail one by one.
 */
public class ServiceGone extends PermanentFailure {
    public ServiceGone(String message) {
        super(message);
    }
}
