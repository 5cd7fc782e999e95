package dev.waybill.internal.manual;

import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.event.Payloads;
import dev.waybill.internal.event.TypeVersion;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sealing.Opened;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.Routes;
import dev.waybill.internal.subscription.Subscription;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A payload that a test has kept, as the event that it would be in the log. */
public record OldPayload(StoredEvent event) {

    public static OldPayload of(String type, int version, byte[] payload) {
        String headers = Json.writeHeaders(Map.of(TypeVersion.HEADER, Integer.toString(TypeVersion.require(version))));
        String contentType = Json.problem(payload).isEmpty() ? "application/json" : "application/octet-stream";
        return new OldPayload(new StoredEvent(
                0,
                "old",
                "/test",
                Names.eventType(type),
                null,
                0,
                Instant.EPOCH,
                contentType,
                headers,
                payload,
                false,
                null));
    }

    public List<String> misfits(List<Subscription> subscriptions, DeliveryPipeline pipeline) {
        Set<Class<?>> classes = new LinkedHashSet<>();
        for (Subscription subscription : subscriptions) {
            Routes.Matching route = subscription.routes().find(event.type());
            if (route != null && !Payloads.isRaw(route.payloadClass())) {
                classes.add(route.payloadClass());
            }
        }
        if (classes.isEmpty()) {
            pipeline.payloads().types().known().forEach((payloadClass, type) -> {
                if (type.equals(event.type())) {
                    classes.add(payloadClass);
                }
            });
        }
        if (classes.isEmpty()) {
            throw new IllegalArgumentException("No listener takes " + event.type() + " as a class, and the builder's"
                    + " eventType() names none for it.");
        }
        List<String> misfits = new ArrayList<>();
        for (Class<?> payloadClass : classes) {
            try {
                Opened.as(payloadClass, event, pipeline);
            } catch (RuntimeException e) {
                misfits.add(e.getMessage() == null ? ErrorText.brief(e) : e.getMessage());
            }
        }
        return misfits;
    }
}
