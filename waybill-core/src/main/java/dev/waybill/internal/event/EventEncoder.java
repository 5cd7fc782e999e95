package dev.waybill.internal.event;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.NewEvent;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Turns what the application publishes into rows, or refuses it whole. */
public final class EventEncoder {

    /** One call is one statement, which the database must take in whole. */
    private static final int MAX_BYTES_PER_CALL = 256 << 20;

    private final EventTypes types;
    private final PayloadCodec codec;
    private final String source;
    private final int maxPayloadBytes;

    public EventEncoder(EventTypes types, PayloadCodec codec, String source, int maxPayloadBytes) {
        this.types = types;
        this.codec = codec;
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

    public List<OutgoingEvent> encodeAll(Collection<?> events) {
        List<OutgoingEvent> encoded =
                new ArrayList<>(required("collection of events", events).size());
        long bytes = 0;
        for (Object event : events) {
            OutgoingEvent row = encode(event);
            bytes += row.payload().length;
            if (bytes > MAX_BYTES_PER_CALL) {
                throw new IllegalArgumentException(
                        "These events take more than 256 MiB. Publish them in several calls.");
            }
            encoded.add(row);
        }
        return encoded;
    }

    private OutgoingEvent encode(Object given) {
        if (required("event", given) instanceof Collection<?>) {
            throw new IllegalArgumentException("A collection is not an event. Publish several events with publishAll.");
        }
        NewEvent event = given instanceof NewEvent described ? described : NewEvent.of(given);
        Object value = event.payload();
        String type = event.type() == null ? types.typeOf(value.getClass()) : event.type();
        String key = event.key() == null ? types.keyOf(value) : event.key();
        String contentType = event.contentType() == null ? codec.contentType() : event.contentType();
        byte[] payload = value instanceof byte[] raw ? raw : serialise(value);
        if (payload.length > maxPayloadBytes) {
            throw new IllegalArgumentException("The payload of this " + type + " event takes " + payload.length
                    + " bytes and the limit is " + maxPayloadBytes
                    + ". Publish a reference to the data, or raise maxPayloadBytes.");
        }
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
                Json.writeHeaders(event.headers()),
                payload,
                event.dueAt(),
                event.delay(),
                false,
                null);
    }

    private byte[] serialise(Object payload) {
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
