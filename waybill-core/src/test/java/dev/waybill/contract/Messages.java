package dev.waybill.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.IncomingMessage;
import java.util.HashMap;
import java.util.Map;

/** CloudEvents in binary mode, from the source urn:shop. */
final class Messages {

    private Messages() {}

    /** Further attributes go as name and value. */
    static IncomingMessage of(String id, String... more) {
        return IncomingMessage.of(attributes(id, more), Map.of(), "application/json", "{}".getBytes(UTF_8));
    }

    static IncomingMessage versioned(String id, String key, long version) {
        return of(id, "partitionkey", key, "keyversion", Long.toString(version));
    }

    static Map<String, String> attributes(String id, String... more) {
        Map<String, String> attributes =
                new HashMap<>(Map.of("specversion", "1.0", "id", id, "source", "urn:shop", "type", Rig.TYPE));
        for (int i = 0; i < more.length; i += 2) {
            attributes.put(more[i], more[i + 1]);
        }
        return attributes;
    }
}
