package dev.waybill.dashboard.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.dashboard.DashboardRequest;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Reads the parameters in a POST's body. */
public final class Bodies {
    private static final int MAX_BYTES = 64 * 1024;

    private Bodies() {}

    public static void readForm(DashboardRequest request, Params into) {
        into.addEncoded(new String(read(request, "application/x-www-form-urlencoded"), UTF_8));
    }

    /** No form can send this type, and another site's script may not without leave, which is never given. */
    public static void readJson(DashboardRequest request, Params into) {
        JsonNode body = Json.read(read(request, "application/json"));
        if (!body.isObject() && !body.isMissingNode()) {
            throw Refusal.bad("The body must be a JSON object.");
        }
        for (Map.Entry<String, JsonNode> field : body.properties()) {
            JsonNode value = field.getValue();
            Iterable<JsonNode> items = value.isArray() && !value.isEmpty() ? value : List.of(value);
            for (JsonNode item : items) {
                into.add(field.getKey(), item.isValueNode() ? item.asText("") : "");
            }
        }
    }

    private static byte[] read(DashboardRequest request, String type) {
        String given = Objects.requireNonNullElse(request.header("Content-Type"), "");
        if (!given.toLowerCase(Locale.ROOT).replaceFirst("\\s*;.*", "").equals(type)) {
            throw new Refusal(415, "The body has another type", "Send it with Content-Type: " + type + ".");
        }
        try {
            byte[] body = request.body().readNBytes(MAX_BYTES + 1);
            if (body.length > MAX_BYTES) {
                throw new Refusal(413, "The request is too large", "A body has at most " + MAX_BYTES + " bytes.");
            }
            return body;
        } catch (IOException e) {
            throw Refusal.bad("The request's body broke off.");
        }
    }
}
