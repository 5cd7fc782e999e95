package dev.waybill.webhook;

import dev.waybill.Event;
import dev.waybill.IncomingMessage;
import dev.waybill.spi.CloudEvents;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A signed copy of an event's attributes, content type and headers. Standard Webhooks signs none of these. They are
 * copied and not signed in place, because proxies and tracing agents rename, drop and rewrite headers.
 */
final class Envelope {

    static final String HEADER = "waybill-envelope";
    static final String SIGNATURE = "waybill-signature";

    private static final String CONTENT_TYPE = "datacontenttype";

    /** Marks a header. No attribute's name has a dot. */
    private static final String PLAIN = "h.";

    private Envelope() {}

    static String of(Event<?> event, Map<String, String> headers) {
        Map<String, String> entries = new LinkedHashMap<>(CloudEvents.attributes(event));
        entries.put(CONTENT_TYPE, event.contentType());
        headers.forEach((name, value) -> entries.put(PLAIN + name, value));
        StringJoiner text = new StringJoiner("&");
        entries.forEach((name, value) -> text.add(Percent.strict(name) + "=" + Percent.strict(value)));
        return text.toString();
    }

    /** Throws {@link IllegalArgumentException} if it is malformed. */
    static IncomingMessage open(String envelope, byte[] body) {
        Map<String, String> attributes = new LinkedHashMap<>();
        Map<String, String> headers = new LinkedHashMap<>();
        for (String entry : envelope.split("&", -1)) {
            String[] halves = entry.split("=", 2);
            if (halves.length < 2) {
                throw new IllegalArgumentException("An entry has no value.");
            }
            String name = Percent.decode(halves[0]);
            if (name.startsWith(PLAIN)) {
                headers.put(name.substring(PLAIN.length()), Percent.decode(halves[1]));
            } else {
                attributes.put(name, Percent.decode(halves[1]));
            }
        }
        String contentType = attributes.remove(CONTENT_TYPE);
        return IncomingMessage.of(attributes, headers, contentType, body);
    }

    static List<Secret> keys(List<Secret> secrets) {
        return secrets.stream().map(secret -> secret.derive(HEADER)).toList();
    }

    /** What is signed ahead of the body. The length says where the envelope ends, since it holds dots. */
    static String head(String id, String timestamp, String envelope) {
        return id + "." + timestamp + "." + envelope.length() + "." + envelope;
    }
}
