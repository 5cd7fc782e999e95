package dev.waybill.internal.inbox;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.check.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The headers of an incoming event. Brokers allow more than Waybill does, and one odd header should not stop a stream. */
final class Headers {

    private static final Set<String> READ = Set.of(
            "specversion",
            "id",
            "source",
            "type",
            "time",
            "partitionkey",
            "keyversion",
            "datacontenttype",
            IncomingMessage.BROKER_TIME);
    private static final Set<String> TRACING = Set.of("traceparent", "tracestate");
    private static final Pattern NOT_IN_NAME = Pattern.compile("[^A-Za-z0-9._-]|^$");
    private static final Pattern NOT_IN_VALUE = Pattern.compile("[\\x00\\p{Cs}]");

    private Headers() {}

    /** The transport's headers, and as {@code ce-NAME} the attributes that an event has no other place for. */
    static Map<String, String> of(IncomingMessage message) {
        Map<String, String> headers = new LinkedHashMap<>();
        message.headers().forEach((name, value) -> add(headers, name, value));
        message.attributes().forEach((name, value) -> {
            if (!READ.contains(name)) {
                add(headers, TRACING.contains(name) && !headers.containsKey(name) ? name : "ce-" + name, value);
            }
        });
        Names.headers(headers);
        return headers;
    }

    /** A header's value. If none has exactly this name, case is ignored. */
    static @Nullable String find(IncomingMessage message, String name) {
        String exact = message.headers().get(name);
        return exact != null
                ? exact
                : message.headers().entrySet().stream()
                        .filter(header -> header.getKey().equalsIgnoreCase(name))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(null);
    }

    private static void add(Map<String, String> headers, String name, String value) {
        String allowed = NOT_IN_NAME.matcher(name).replaceAll("_");
        // A name that had to be changed does not displace one that came that way.
        if (allowed.equals(name) || !headers.containsKey(allowed)) {
            headers.put(allowed, NOT_IN_VALUE.matcher(value).replaceAll("\uFFFD"));
        }
    }
}
