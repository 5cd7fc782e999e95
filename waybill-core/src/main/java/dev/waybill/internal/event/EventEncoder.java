package dev.waybill.internal.event;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.NewEvent;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Turns what the application publishes into a row, or refuses it. */
public final class EventEncoder {

    private final Payloads payloads;
    private final EventTypes types;
    private final String source;
    private final int maxPayloadBytes;
    private final Function<String, Map<String, String>> context;

    /** The context gives the headers that an event of a type gets unless it has its own. */
    public EventEncoder(
            Payloads payloads, String source, int maxPayloadBytes, Function<String, Map<String, String>> context) {
        this.context = context;
        this.payloads = payloads;
        this.types = payloads.types();
        this.source = source;
        this.maxPayloadBytes = maxPayloadBytes;
    }

    /** The source of events that name none. */
    public String source() {
        return source;
    }

    public int maxPayloadBytes() {
        return maxPayloadBytes;
    }

    /** Takes an event, or a payload that stands for one. */
    public static NewEvent described(Object given) {
        if (required("event", given) instanceof Collection<?>) {
            throw new IllegalArgumentException("A collection is not an event. Publish several events with publishAll.");
        }
        return given instanceof NewEvent event ? event : NewEvent.of(given);
    }

    public OutgoingEvent encode(NewEvent event) {
        Object value = event.payload();
        String type = event.type() == null ? types.typeOf(EventTypes.classOf(value)) : event.type();
        String key = event.key() == null ? types.keyOf(value) : event.key();
        PayloadCodec codec = payloads.codecFor(type);
        String contentType = event.contentType() == null ? codec.contentType() : event.contentType();
        byte[] payload = value instanceof byte[] raw ? raw : serialise(value, codec);
        requireRoom("The", type, payload);
        if (Json.isJson(contentType)) {
            Json.requireValid(type, payload);
        }
        Instant time = event.time();
        return new OutgoingEvent(
                event.id() == null ? Uuid7.next() : event.id(),
                event.id() != null,
                event.source() == null ? source : event.source(),
                type,
                key,
                time == null ? null : time.truncatedTo(ChronoUnit.MICROS),
                contentType,
                Json.writeHeaders(withVersion(withContext(event, type).headers(), type, value)),
                payload,
                event.dueAt(),
                event.delay(),
                false,
                null,
                0,
                List.of());
    }

    /** A class's own version wins, since the headers may have been copied from another event. */
    private Map<String, String> withVersion(Map<String, String> headers, String type, Object payload) {
        Class<?> payloadClass = EventTypes.classOf(payload);
        boolean given = headers.containsKey(TypeVersion.HEADER);
        int version = types.versionOf(type, payloadClass);
        if (payload instanceof byte[] || EventTypes.takesAnyShape(payloadClass)) {
            if (given ? TypeVersion.in(headers) == TypeVersion.MALFORMED : version > 1) {
                throw new IllegalArgumentException("This " + type + " event does not say which version its payload has,"
                        + " and the type is at version " + version + ". Say so with NewEvent.withTypeVersion().");
            }
            return headers;
        }
        if (given ? types.declaredVersion(type, payloadClass).isEmpty() : version == 1) {
            return headers;
        }
        Map<String, String> all = new LinkedHashMap<>(headers);
        all.put(TypeVersion.HEADER, Integer.toString(version));
        return all;
    }

    private NewEvent withContext(NewEvent given, String type) {
        NewEvent event = given;
        for (Map.Entry<String, String> header : context.apply(type).entrySet()) {
            if (!given.headers().containsKey(header.getKey())) {
                event = event.withHeader(header.getKey(), header.getValue());
            }
        }
        return event;
    }

    /** The lead begins the refusal's sentence. */
    public void requireRoom(String lead, String type, byte[] payload) {
        if (payload.length > maxPayloadBytes) {
            throw new IllegalArgumentException(lead + " payload of this " + type + " event takes " + payload.length
                    + " bytes and the limit is " + maxPayloadBytes
                    + ". Publish a reference to the data, or raise maxPayloadBytes.");
        }
    }

    private byte[] serialise(Object payload, PayloadCodec codec) {
        try {
            return codec.encode(payload);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "The codec cannot write this " + payload.getClass().getName()
                            + ". Make it a record of plain values, or give the builder another codec. "
                            + e.getMessage(),
                    e);
        }
    }
}
