package dev.waybill.spi;

import dev.waybill.internal.classes.Introspection;
import java.io.IOException;
import java.util.Optional;

/** Turns typed payloads into bytes and back. It is called from many threads. The default is {@link dev.waybill.jackson.JacksonCodec}. */
public interface PayloadCodec {

    /** The media type of what {@link #encode} returns. */
    default String contentType() {
        return "application/json";
    }

    /**
     * The name under which a class's field or record component is written. It says where a {@link
     * dev.waybill.Sensitive} value is. If the answer is wrong, publishing is refused.
     */
    default String fieldName(Class<?> owner, String member) {
        return member;
    }

    /** What Waybill's own codecs know of classes. */
    @InternalApi
    @SuppressWarnings("exports")
    default Optional<Introspection> introspection() {
        return Optional.empty();
    }

    byte[] encode(Object payload) throws IOException;

    /** Reads a payload, which an older or a newer version of the application may have written. */
    <T> T decode(byte[] payload, Class<T> type) throws IOException;
}
