package dev.waybill;

/**
 * Thrown by an external listener when the other side is unavailable and the call surely had no effect. It spends no
 * attempt, and the listener slows to single probes until one succeeds.
 */
public class ServiceDown extends RuntimeException {

    public ServiceDown(String message) {
        super(message);
    }

    public ServiceDown(String message, Throwable cause) {
        super(message, cause);
    }
}
