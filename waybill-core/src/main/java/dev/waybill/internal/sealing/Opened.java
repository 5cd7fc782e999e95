package dev.waybill.internal.sealing;

import dev.waybill.Event;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subjects.Keys;
import java.util.ArrayList;

/** A stored event as a test reads it, which observers do not hear of. */
public final class Opened {

    private Opened() {}

    /** Bytes come as they are stored, so that they are safe to show. */
    public static <T> Event<T> as(Class<T> payloadClass, StoredEvent event, DeliveryPipeline pipeline) {
        byte[] payload = payloadClass == byte[].class
                ? event.payload()
                : new Opening(pipeline.protection(), event).open(new ArrayList<>(), Keys.Held.NOTHING);
        return ReceivedEvent.of(
                pipeline.tenancy().shown(event), pipeline.payloads().decode(event, payload, payloadClass), 1);
    }
}
