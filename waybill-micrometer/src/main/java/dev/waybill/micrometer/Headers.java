package dev.waybill.micrometer;

import dev.waybill.Event;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class Headers {

    private Headers() {}

    /** Ignores case if it must: an HTTP server on the way may have changed it. */
    static @Nullable String find(Event<?> event, String name) {
        Map<String, String> headers = event.headers();
        String exact = headers.get(name);
        if (exact != null) {
            return exact;
        }
        for (Map.Entry<String, String> header : headers.entrySet()) {
            if (header.getKey().equalsIgnoreCase(name)) {
                return header.getValue();
            }
        }
        return null;
    }
}
