package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A message as a transport received it. Nothing in it is checked until an {@link Intake} gets it. */
public final class IncomingMessage {

    /**
     * Among the attributes, when the broker got the message, in RFC 3339. It is the event's time if the message has none.
     * No CloudEvents attribute has a dash in its name.
     */
    public static final String BROKER_TIME = "broker-time";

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
     * @param headers its other headers. Those of an HTTP request can be given as they came: the inbox then takes the
     *     attributes from {@code ce-id} and its kin, and a null content type from {@code Content-Type}.
     */
    public static IncomingMessage of(
            Map<String, String> attributes, Map<String, String> headers, @Nullable String contentType, byte[] body) {
        return new IncomingMessage(attributes, headers, contentType, body, null);
    }

    /** A message that the transport could not read. It is set aside with this reason. */
    public static IncomingMessage unreadable(String reason, Map<String, String> headers, byte[] body) {
        return new IncomingMessage(Map.of(), headers, null, body, required("reason", reason));
    }

    /** This message, to be set aside with a reason. Its attributes still say whose it is. */
    public IncomingMessage withProblem(String reason) {
        return new IncomingMessage(attributes, headers, contentType, body, required("reason", reason));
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
