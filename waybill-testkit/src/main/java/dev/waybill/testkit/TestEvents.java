package dev.waybill.testkit;

import dev.waybill.ExternalEvent;
import dev.waybill.NewEvent;
import dev.waybill.internal.testkit.ManualDelivery;
import java.time.Instant;

/**
 * Makes events for a unit test that calls a listener's method itself. Each is an {@link dev.waybill.Event} too, so it fits
 * both kinds of listener. The payload is passed on as it is: no node encodes or validates it.
 */
public final class TestEvents {

    private TestEvents() {}

    /** The first attempt at a key's first event. The payload's annotations give its type and its key. */
    public static <T> ExternalEvent<T> of(T payload) {
        if (payload instanceof NewEvent) {
            throw new IllegalArgumentException("With a NewEvent, give its payload's class too.");
        }
        return ManualDelivery.event(NewEvent.of(payload), payload, Instant.now(), 1, 1);
    }

    /** With the id, key, source, tenant, time and headers that the event was given. */
    public static <T> ExternalEvent<T> of(NewEvent event, Class<T> payloadClass) {
        return of(event, payloadClass, 1, 1);
    }

    /** Also with its version among the events of its key, and the number of the attempt. Both count from 1. */
    public static <T> ExternalEvent<T> of(NewEvent event, Class<T> payloadClass, long version, int attempt) {
        if (version < 1 || attempt < 1) {
            throw new IllegalArgumentException("The version and the attempt count from 1.");
        }
        Object payload = event.payload();
        if (!payloadClass.isInstance(payload)) {
            throw new IllegalArgumentException("The event's payload is a "
                    + payload.getClass().getTypeName() + ", and not a " + payloadClass.getTypeName() + ".");
        }
        return ManualDelivery.event(event, payloadClass.cast(payload), Instant.now(), version, attempt);
    }
}
