package dev.waybill;

import dev.waybill.spi.InternalApi;

/** An event as an external listener gets it. */
public interface ExternalEvent<T> extends Event<T> {

    /**
     * A UUID for this listener's effect of this event, to give to the other side. It is the same on every attempt, node
     * and replay, and after a rename. Unlike the id, it differs between sources and between listeners.
     */
    String idempotencyKey();

    /** Whether a node of the first release may send or have sent this event, as a webhook whose id lacks the source. */
    @InternalApi
    default boolean keepsBareId() {
        return false;
    }
}
