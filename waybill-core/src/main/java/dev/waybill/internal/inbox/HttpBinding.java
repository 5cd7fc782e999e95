package dev.waybill.internal.inbox;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.Percent;
import dev.waybill.internal.event.WireSource;
import dev.waybill.internal.fields.Credentials;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** CloudEvents that are handed in with an HTTP request's headers as they came. */
final class HttpBinding {

    static final String PREFIX = "ce-";

    private static final String CONTENT_TYPE = "content-type";

    private static final Pattern QUOTED_PAIR = Pattern.compile("\\\\(.)");

    private HttpBinding() {}

    /** The message as a broker's transport would give it. One that is no HTTP request is returned as it is. */
    static IncomingMessage read(InboxSettings inbox, IncomingMessage given) {
        String inHeader = Headers.find(given, CONTENT_TYPE);
        boolean binary = hasAttributesInHeaders(given);
        if (inHeader == null && !binary && Headers.find(given, "host") == null) {
            return given;
        }
        IncomingMessage message = withoutCredentials(inbox, given);
        String contentType = message.contentType() == null ? inHeader : message.contentType();
        boolean structured = inHeader != null && Structured.isStructured(contentType);
        if (message.problem() != null || !(structured || binary) || isMapped(inbox, message)) {
            return message;
        }
        Map<String, String> attributes = new LinkedHashMap<>(message.attributes());
        Map<String, String> headers = new LinkedHashMap<>();
        String problem = null;
        for (Map.Entry<String, String> header : message.headers().entrySet()) {
            String name = header.getKey().toLowerCase(Locale.ROOT);
            if (name.startsWith(PREFIX)) {
                String attribute = name.substring(PREFIX.length());
                Optional<String> value = decode(attribute, unquote(header.getValue()));
                if (value.isPresent()) {
                    attributes.put(attribute, value.get());
                } else {
                    headers.put(header.getKey(), header.getValue());
                    problem = "The header " + Text.quote(name) + " has percent-encoded bytes that are not UTF-8.";
                }
            } else if (!name.equals(CONTENT_TYPE)) {
                headers.put(header.getKey(), header.getValue());
            }
        }
        IncomingMessage read = IncomingMessage.of(attributes, headers, contentType, message.body());
        return problem == null ? read : read.withProblem(problem);
    }

    /** An event's headers are stored in the clear, and relayed. */
    private static IncomingMessage withoutCredentials(InboxSettings inbox, IncomingMessage message) {
        Map<String, String> headers = new LinkedHashMap<>(message.headers());
        headers.keySet().removeIf(name -> Credentials.areIn(name) && !isRead(inbox, name));
        IncomingMessage rest = IncomingMessage.of(message.attributes(), headers, message.contentType(), message.body());
        String problem = message.problem();
        return problem == null ? rest : rest.withProblem(problem);
    }

    private static boolean isRead(InboxSettings inbox, String header) {
        return header.toLowerCase(Locale.ROOT).startsWith(PREFIX)
                || inbox.fields().values().stream()
                        .anyMatch(field -> field.kind() == Locator.Kind.HEADER
                                && field.text().equalsIgnoreCase(header));
    }

    private static boolean hasAttributesInHeaders(IncomingMessage message) {
        return !message.attributes().containsKey(Part.ID.attribute)
                && (Headers.find(message, PREFIX + "specversion") != null
                        || Headers.find(message, PREFIX + Part.ID.attribute) != null);
    }

    /**
     * Whether the inbox's own fields read the message as it is. It then has no second reading, under which a repeat
     * with other headers would have another source and pass as a new event.
     */
    private static boolean isMapped(InboxSettings inbox, IncomingMessage message) {
        return inbox.fields().containsKey(Part.TYPE)
                && !Structured.isStructured(message.contentType())
                && Reading.partOf(inbox, message, Part.TYPE) != null
                && Reading.partOf(inbox, message, Part.ID) != null;
    }

    private static String unquote(String value) {
        return value.length() >= 2 && value.startsWith("\"") && value.endsWith("\"")
                ? QUOTED_PAIR.matcher(value.substring(1, value.length() - 1)).replaceAll("$1")
                : value;
    }

    /**
     * Some senders, such as the Java SDK, do not encode. A source shows that when decoding would leave no URI reference,
     * and it is then kept, so that it is the same as through a broker.
     */
    private static Optional<String> decode(String attribute, String value) {
        Optional<String> decoded = Percent.decode(value);
        boolean notEncoded = attribute.equals(Part.SOURCE.attribute)
                && decoded.filter(WireSource::isUriReference).isEmpty()
                && WireSource.isUriReference(value);
        return notEncoded ? Optional.of(value) : decoded;
    }
}
