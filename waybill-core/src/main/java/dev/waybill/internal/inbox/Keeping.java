package dev.waybill.internal.inbox;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.store.InboxStore.Kept;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** A message as it is set aside: unchanged, whatever it holds, up to a size. */
public final class Keeping {

    /** Above the default limit on payloads, so that raising that lets in what was somewhat too large. */
    private static final int LEAST_BODY_BYTES = 4 << 20;

    private static final int MAX_ENVELOPE_CHARS = 64 * 1024;
    /** Quotes, colon and comma, so that a host of tiny headers is bounded too. */
    private static final int CHARS_PER_ENTRY = 6;

    private static final int MAX_REASON_BYTES = 2048;
    private static final String ATTRIBUTE = "attribute:";
    private static final String HEADER = "header:";
    private static final String CONTENT_TYPE = "content-type";
    private static final String PROBLEM = "problem";

    private Keeping() {}

    static Kept keep(String inbox, IncomingMessage message, String reason, int maxPayloadBytes) {
        Map<String, String> all = new LinkedHashMap<>();
        if (message.problem() != null) {
            all.put(PROBLEM, Text.clean(message.problem(), MAX_REASON_BYTES));
        }
        if (message.contentType() != null) {
            all.put(CONTENT_TYPE, message.contentType());
        }
        message.attributes().forEach((name, value) -> all.put(ATTRIBUTE + name, value));
        message.headers().forEach((name, value) -> all.put(HEADER + name, value));

        Map<String, String> envelope = new LinkedHashMap<>();
        long room = MAX_ENVELOPE_CHARS;
        for (Map.Entry<String, String> entry : all.entrySet()) {
            long size = (long) entry.getKey().length() + entry.getValue().length() + CHARS_PER_ENTRY;
            if (size <= room) {
                envelope.put(entry.getKey(), entry.getValue());
                room -= size;
            }
        }
        byte[] body = message.body();
        int most = Math.max(LEAST_BODY_BYTES, maxPayloadBytes);
        return new Kept(
                inbox,
                Text.clean(reason, MAX_REASON_BYTES),
                Json.writeAscii(envelope),
                body.length > most ? Arrays.copyOf(body, most) : body,
                body.length,
                body.length > most || envelope.size() < all.size());
    }

    public static IncomingMessage restore(Kept kept) {
        Map<String, String> envelope = Json.readHeaders(kept.envelope());
        String problem = envelope.get(PROBLEM);
        return problem == null
                ? IncomingMessage.of(
                        under(ATTRIBUTE, envelope), under(HEADER, envelope), envelope.get(CONTENT_TYPE), kept.body())
                : IncomingMessage.unreadable(problem, under(HEADER, envelope), kept.body());
    }

    private static Map<String, String> under(String prefix, Map<String, String> envelope) {
        Map<String, String> some = new LinkedHashMap<>();
        envelope.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                some.put(name.substring(prefix.length()), value);
            }
        });
        return some;
    }
}
