package dev.waybill.webhook;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request's headers, in whichever shape the HTTP server gives them. */
final class ReceivedHeaders {

    private final Map<String, ?> headers;

    ReceivedHeaders(Map<String, ?> headers) {
        this.headers = headers;
    }

    /** Null if the header is missing or empty, or comes with two different values. */
    @Nullable
    String only(String name) {
        List<String> values = values(name).stream().distinct().toList();
        return values.size() == 1 ? values.get(0) : null;
    }

    String joined(String name) {
        return String.join(" ", values(name));
    }

    /** The body's size by {@code Content-Length}, or -1. */
    long declaredLength() {
        String length = only("content-length");
        return length != null && length.matches("[0-9]{1,18}") ? Long.parseLong(length) : -1;
    }

    private List<String> values(String name) {
        List<Object> values = new ArrayList<>();
        headers.forEach((given, value) -> {
            if (name.equalsIgnoreCase(given)) {
                if (value instanceof Collection<?> many) {
                    values.addAll(many);
                } else if (value instanceof Object[] many) {
                    values.addAll(List.of(many));
                } else {
                    values.add(value);
                }
            }
        });
        return values.stream()
                .map(value -> value == null ? "" : value.toString().strip())
                .filter(value -> !value.isEmpty())
                .toList();
    }
}
