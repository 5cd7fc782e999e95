package dev.waybill.webhook;

import dev.waybill.spi.Observer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Trace baggage: values such as a user's id, which follow a request through one's own services. */
final class Baggage {

    /** As W3C, its draft, Brave, Jaeger and OpenTracing name it. */
    private static final Pattern HEADER = Pattern.compile(
            "baggage|correlation-context|baggage-.*|jaeger-baggage|uberctx-.*|ot-baggage-.*", Pattern.CASE_INSENSITIVE);

    private Baggage() {}

    static void removeFrom(Map<String, String> headers) {
        Set<String> listed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        headers.forEach((name, value) -> {
            if (name.equalsIgnoreCase(Observer.BAGGAGE_FIELDS)) {
                listed.addAll(List.of(value.split(",", -1)));
            }
        });
        headers.keySet()
                .removeIf(name -> listed.contains(name) || HEADER.matcher(name).matches());
    }
}
