package dev.waybill;

/** An event as an external listener gets it. */
public interface ExternalEvent<T> extends Event<T> {

    /**
     * A UUID for this listener's effect of this event, to give to the other side. It is the same on every attempt, node
     * and replay, and after a rename. Unlike the id, it differs between sources and between listeners.
     */
    String idempotencyKey();
}
