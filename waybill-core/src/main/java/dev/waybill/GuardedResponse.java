package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.check.Text;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The answer to a {@link GuardedRequest}. Each {@code with} method returns a copy. */
public final class GuardedResponse {

    private static final Pattern HEADER_NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]+");

    private final int status;
    private final Map<String, List<String>> headers;
    private final byte[] body;

    private GuardedResponse(int status, Map<String, List<String>> headers, byte[] body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    /** With no headers and no body. */
    public static GuardedResponse of(int status) {
        return new GuardedResponse(between("status", status, 200, 599), Map.of(), new byte[0]);
    }

    public static GuardedResponse json(int status, String json) {
        return of(status)
                .withHeader("Content-Type", "application/json")
                .withBody(required("JSON", json).getBytes(UTF_8));
    }

    /** Adds a value to those that the header has. */
    public GuardedResponse withHeader(String name, String value) {
        if (!HEADER_NAME.matcher(required("header name", name)).matches()) {
            throw new IllegalArgumentException("The header name " + Text.quote(name) + " is not one that HTTP allows.");
        }
        if (required("value of the header " + name, value).chars().anyMatch(c -> (c < ' ' && c != '\t') || c == 0x7F)) {
            throw new IllegalArgumentException(
                    "The value of the header " + name + " has a control character. Remove or encode it.");
        }
        Map<String, List<String>> more = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        more.putAll(headers);
        more.put(
                name,
                Stream.concat(more.getOrDefault(name, List.of()).stream(), Stream.of(value))
                        .toList());
        return new GuardedResponse(status, Collections.unmodifiableMap(more), body);
    }

    public GuardedResponse withBody(byte[] body) {
        return new GuardedResponse(status, headers, required("body", body).clone());
    }

    public int status() {
        return status;
    }

    /** A name is found in any case. */
    public Map<String, List<String>> headers() {
        return headers;
    }

    public byte[] body() {
        return body.clone();
    }
}
