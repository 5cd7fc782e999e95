package dev.waybill.spi;

import dev.waybill.Waybill;

/** A node whose container says when it delivers. It can publish from the moment it is made until it is closed. */
public interface HostedWaybill extends Waybill {

    /**
     * Starts the listeners, relays and inboxes' sources. A second call does nothing.
     *
     * @throws IllegalStateException if delivery was stopped: it cannot start again
     */
    void startDelivery();

    /** Stops them for good. Running listeners get the drain timeout to finish. */
    void stopDelivery();

    /** Whether this class or a supertype has an event type on this node, as the builder's {@code eventType} gives it. */
    default boolean knowsEventClass(Class<?> candidate) {
        return false;
    }
}
