package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message as a transport received it. Nothing in it is checked until an {@link Intake} gets it. */
public final class IncomingMessage {

    private final Map<String, String> attributes;
    private final Map<String, String> headers;
    private final @Nullable String contentType;
    private final byte[] body;
    private final @Nullable String problem;

    private IncomingMessage(
            Map<String, String> attributes,
            Map<String, String> headers,
            @Nullable String contentType,
            byte[] body,
            @Nullable String problem) {
        this.attributes = copy(required("map of attributes", attributes));
        this.headers = copy(required("map of headers", headers));
        this.contentType = contentType;
        this.body = required("body", body);
        this.problem = problem;
    }

    /**
     * A message that the transport could read. The body is not copied, so do not change it.
     *
     * @param attributes its CloudEvents attributes without the transport's prefix, or none if it has none
     * @param headers its other headers
     */
    public static IncomingMessage of(
            Map<String, String> attributes, Map<String, String> headers, @Nullable String contentType, byte[] body) {
        return new IncomingMessage(attributes, headers, contentType, body, null);
    }

    /** A message that the transport could not read. It is set aside with this reason. */
    public static IncomingMessage unreadable(String reason, Map<String, String> headers, byte[] body) {
        return new IncomingMessage(Map.of(), headers, null, body, required("reason", reason));
    }

    public Map<String, String> attributes() {
        return attributes;
    }

    public Map<String, String> headers() {
        return headers;
    }

    public @Nullable String contentType() {
        return contentType;
    }

    /** The body itself, and not a copy. */
    public byte[] body() {
        return body;
    }

    /** Why the transport could not read it, or null if it could. */
    public @Nullable String problem() {
        return problem;
    }

    /** Brokers allow headers without a value, which count as absent. */
    private static Map<String, String> copy(Map<String, String> given) {
        Map<String, String> copy = new LinkedHashMap<>(given);
        copy.entrySet().removeIf(entry -> entry.getKey() == null || entry.getValue() == null);
        return Collections.unmodifiableMap(copy);
    }
}
