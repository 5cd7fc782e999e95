package dev.waybill.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

/** What a sealed value is bound to, beside its place in the payload. */
public record EventName(String source, String id, String type) {

    /** The associated data for the value at a JSON Pointer. Stored values depend on it, so it never changes. */
    public byte[] context(String pointer) {
        return String.join("\0", "waybill-event", source, id, type, pointer).getBytes(UTF_8);
    }
}
