package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.event.Json;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subjects.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A stored event's payload for a reader outside, who has no keys and must get no envelope. */
public record Disclosure(Protection protection, StoredEvent event) {

    public boolean hasSensitiveValues() {
        return !sensitiveValues().isEmpty();
    }

    public byte[] withoutSensitiveValues() {
        return without(event.payload(), sensitiveValues());
    }

    /** Adds the texts of the values that it has opened to a list. */
    public byte[] opened(List<String> sensitive) {
        List<byte[]> seen = new ArrayList<>();
        byte[] payload = new Opening(protection, event).open(seen, Keys.Held.NOTHING);
        seen.forEach(json -> sensitive.addAll(JsonWalk.texts(json)));
        // Where no mark is, an envelope that does not open has stayed.
        return without(payload, SealedValues.find(payload).spans());
    }

    /** The envelopes, and each marked value, which may be erased or have been stored before it was marked. */
    private List<PayloadValue> sensitiveValues() {
        SensitiveFields fields = protection.types.view().of(event.type(), event.incoming());
        if (fields == null && !SealedValues.mayBeIn(event.payload())) {
            return List.of();
        }
        return Layout.of(event.payload(), fields).outermost();
    }

    private static byte[] without(byte[] payload, List<PayloadValue> values) {
        if (values.isEmpty()) {
            return payload;
        }
        String marker = UUID.randomUUID().toString();
        byte[] marked = PayloadValue.replace(payload, values, value -> ('"' + marker + '"').getBytes(UTF_8));
        return Json.without(marked, marker)
                .orElseThrow(() -> new InvalidPayload("The whole payload is sealed, so nothing is left to send."));
    }
}
