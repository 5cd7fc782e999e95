package dev.waybill.internal.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.EventName;
import dev.waybill.SealException;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.inbox.Keeping;
import dev.waybill.internal.sealing.Layout;
import dev.waybill.internal.sealing.Opener;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subjects.SubjectId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** All that is stored about one subject, as JSON. Their values are opened, and everybody else's are left out. */
record Export(Shelves shelves, BySubject whereabouts, SubjectId subject, Map<String, SensitiveFields> fields) {

    String write() throws SQLException {
        // An event that moves on meanwhile comes twice.
        Map<EventName, String> events = new LinkedHashMap<>();
        whereabouts.eachEvent(row -> {
            StoredEvent event =
                    shelves.store().payloads().event(shelves.connection(), row).orElse(null);
            if (event != null) {
                BySubject.Share share = whereabouts.shareOf(event.mark().name(), event.name(), event.payload());
                if (share.named() || !share.values().isEmpty()) {
                    events.put(event.name(), event(event));
                } else if (!share.known()) {
                    throw new SealException("The keyring does not open the " + event + ", which may be the subject's."
                            + " `waybill keys verify` says why.");
                }
            }
        });
        Whereabouts.SetAside aside = whereabouts.setAside();
        List<String> messages = new ArrayList<>();
        shelves.eachSetAside(message -> {
            if (aside.theirs().contains(message.id())) {
                messages.add(message(message));
            }
        });
        return object(
                Map.of("subject", subject.id()),
                "\"tenant\":" + (subject.tenant().isEmpty() ? "null" : Json.quote(subject.tenant())),
                "\"events\":[" + String.join(",", events.values()) + "]",
                "\"setAside\":[" + String.join(",", messages) + "]",
                "\"unattributed\":" + aside.unattributed().toString().replace(" ", ""));
    }

    private String event(StoredEvent event) {
        Map<String, String> texts = new LinkedHashMap<>();
        texts.put("id", event.id());
        texts.put("source", event.name().source());
        texts.put("type", event.type());
        texts.put("time", event.time().toString());
        String key = event.plainKey();
        return object(
                texts,
                "\"key\":" + (key == null ? "null" : Json.quote(key)),
                "\"headers\":" + Json.writeAscii(Json.readHeaders(event.headers())),
                "\"data\":" + data(event.mark().name(), event.name(), event.payload()));
    }

    /** It was set aside, so it may be no JSON, or have envelopes that are bound to what could not be read. */
    private String message(Shelves.Message message) {
        Keeping.Content content = Objects.requireNonNull(whereabouts.contentOf(message));
        String data;
        try {
            data = data(Objects.requireNonNullElse(message.tenant(), ""), content.name(), content.payload());
        } catch (SealException | IllegalArgumentException unreadable) {
            data = "null";
        }
        return object(
                Map.of("inbox", message.kept().inbox()),
                "\"id\":" + message.id(),
                "\"type\":" + Json.quote(content.name().type()),
                "\"data\":" + data);
    }

    private String data(String tenant, EventName event, byte[] stored) {
        boolean whole = SealedValues.find(stored).values().stream()
                .anyMatch(value -> value.pointer().isEmpty());
        BySubject.Share share = whereabouts.shareOf(tenant, event, whole ? opened(event, stored) : stored);
        byte[] payload = share.payload();
        List<PayloadValue> theirs = share.values();
        String leftOut = UUID.randomUUID().toString();
        byte[] masked = PayloadValue.replace(
                payload,
                Layout.of(payload, fields.get(event.type())).pieces(),
                value -> theirs.contains(value) ? value.in(payload) : ('"' + leftOut + '"').getBytes(UTF_8));
        return Json.without(opened(event, masked), leftOut)
                .map(json -> new String(json, UTF_8))
                .orElse("null");
    }

    private byte[] opened(EventName event, byte[] payload) {
        return new Opener(shelves.keys(whereabouts.keyring()), event)
                .open(payload, SealedValues.find(payload).values(), json -> {}, (value, envelope, why) -> {
                    throw new SealException("The value at " + Text.quote(value.pointer()) + " of the event "
                            + Text.quote(event.id()) + " does not open. " + why.getMessage());
                });
    }

    private static String object(Map<String, String> texts, String... members) {
        String start = Json.writeAscii(texts);
        return start.substring(0, start.length() - 1) + "," + String.join(",", members) + "}";
    }
}
