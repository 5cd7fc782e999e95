package dev.waybill.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.PermanentFailure;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * How a node turns each type's payloads into objects.
 *
 * @param standard the codec of the types that have none of their own
 */
public record Payloads(EventTypes types, PayloadCodec standard, Codecs codecs, Upcasters upcasters) {

    /** What an event says of its payload. The headers are a JSON object. */
    public record Label(
            String type, String contentType, @Nullable String headers) {}

    /** Whether a listener that takes this class gets the stored bytes, or their text. */
    public static boolean isRaw(Class<?> payloadClass) {
        return payloadClass == byte[].class || payloadClass == String.class;
    }

    public PayloadCodec codecFor(String type) {
        return codecs.chosenFor(type).orElse(standard);
    }

    /**
     * Reads an event's opened payload as what a listener takes.
     *
     * @throws PermanentFailure if it does not fit, since it will not fit next time
     */
    public <T> T decode(Label event, byte[] payload, Class<T> taken) {
        Class<?> type = types.classFor(event.type(), taken);
        try {
            return taken.cast(read(event, payload, type));
        } catch (IOException e) {
            throw new PermanentFailure(
                    "The payload cannot be read as " + type.getSimpleName() + ": " + firstLine(e)
                            + ". Mend the class and retry, or skip it.",
                    e.getCause() == null ? e : e.getCause());
        }
    }

    public <T> T decode(StoredEvent event, byte[] payload, Class<T> taken) {
        return decode(new Label(event.type(), event.contentType(), event.headers()), payload, taken);
    }

    /** Without Jackson's advice to switch a check off, which the codec would overrule. */
    private static String firstLine(Exception e) {
        return String.valueOf(e.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("( \\([^()]*FAIL_ON_NULL_FOR_PRIMITIVES[^()]*\\))?\\.?$", "");
    }

    private Object read(Label event, byte[] payload, Class<?> type) throws IOException {
        if (type == byte[].class) {
            // A group that is rolled back runs again from the same reading.
            return payload.clone();
        }
        if (type == String.class) {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(payload)).toString();
        }
        Object value = codecThatWrote(event).decode(upcast(event, payload, type), type);
        if (value == null) {
            throw new IOException("The payload is null.");
        }
        return value;
    }

    /** Events from before a type got its own codec are still read by the one that wrote them. */
    private PayloadCodec codecThatWrote(Label event) {
        PayloadCodec own = codecFor(event.type());
        if (own.equals(standard)) {
            return own;
        }
        String stored = Json.mediaType(event.contentType());
        boolean onlyStandardReadsIt =
                Json.isJson(stored) && Json.isJson(standard.contentType()) && !Json.isJson(own.contentType());
        return !stored.equals(Json.mediaType(own.contentType()))
                        && (stored.equals(Json.mediaType(standard.contentType())) || onlyStandardReadsIt)
                ? standard
                : own;
    }

    private byte[] upcast(Label event, byte[] payload, Class<?> type) throws IOException {
        int stored = TypeVersion.in(event.headers());
        int wanted = types.versionOf(event.type(), type);
        if (stored == TypeVersion.MALFORMED) {
            throw new IOException("Its header " + TypeVersion.HEADER + " is no whole number from 1 up.");
        }
        if (stored > wanted && !EventTypes.takesAnyShape(type)) {
            // No permanent failure: during a deploy, a newer node may take the retry.
            throw new IllegalStateException("The event has version " + stored + " of " + event.type() + ", and "
                    + type.getName() + " is for version " + wanted + ". Deploy a class for the newer version.");
        }
        // Formats such as Protobuf have their own rules for change.
        return stored < wanted && Json.isJson(event.contentType())
                ? upcasters.apply(event.type(), stored, wanted, payload)
                : payload;
    }
}
