package dev.waybill.spi;

import dev.waybill.TenantContext;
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

    /** Whether this node can seal {@link dev.waybill.Sensitive} values. */
    default boolean hasKeyring() {
        return false;
    }

    /** Where this node finds a thread's tenant: in the application's context, or else in one of its own. */
    default TenantContext tenantContext() {
        throw new UnsupportedOperationException("This Waybill does not implement tenantContext.");
    }
}
