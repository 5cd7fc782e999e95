package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.sealing.SealedBody;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.spi.SealedValues;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** A message as it is set aside: unchanged, whatever it holds, up to a size, and sealed if need be. */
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

    /** The first says that the body is sealed whole. The others say whose its envelopes are, for an erasure. */
    private static final String SEALED = "sealed";

    private static final String KEY = "key";
    private static final String INDEX = "index";

    private Keeping() {}

    static Kept keep(InboxSettings inbox, Arrival arrival, Inboxes.Context context) {
        IncomingMessage message = arrival.message();
        byte[] body = message.body();
        int most = Math.max(LEAST_BODY_BYTES, context.maxPayloadBytes());
        byte[] stored = body.length > most ? Arrays.copyOf(body, most) : body;
        Map<String, String> all = new LinkedHashMap<>();
        String type = Reading.partOf(inbox, message, Part.TYPE);
        SealedBody sealing = new SealedBody(context.protection(), inbox.name());
        if (sealing.isNeededFor(type, message)) {
            stored = sealing.seal(type, stored);
            all.put(SEALED, "body");
        }
        if (new String(stored, UTF_8).contains(SealedValues.PREFIX)) {
            all.put(KEY, Objects.requireNonNullElse(Reading.partOf(inbox, message, Part.KEY), ""));
            all.put(
                    INDEX,
                    arrival.event() == null
                            ? ""
                            : String.join(" ", arrival.event().indexEntries()));
        }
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
            if (size <= room && !entry.getValue().equals(arrival.secret())) {
                envelope.put(entry.getKey(), entry.getValue());
                room -= size;
            }
        }
        return new Kept(
                inbox.name(),
                Text.clean(Objects.requireNonNull(arrival.reason()), MAX_REASON_BYTES),
                Json.writeAscii(envelope),
                stored,
                body.length,
                body.length > most || envelope.size() < all.size());
    }

    /** The message with its body as it is stored. */
    public static IncomingMessage restore(Kept kept) {
        return restore(kept, UnaryOperator.identity());
    }

    static IncomingMessage restore(Kept kept, UnaryOperator<byte[]> open) {
        Map<String, String> envelope = Json.readHeaders(kept.envelope());
        byte[] body = envelope.containsKey(SEALED) ? open.apply(kept.body()) : kept.body();
        String problem = envelope.get(PROBLEM);
        return problem == null
                ? IncomingMessage.of(
                        under(ATTRIBUTE, envelope), under(HEADER, envelope), envelope.get(CONTENT_TYPE), body)
                : IncomingMessage.unreadable(problem, under(HEADER, envelope), body);
    }

    /** Whose a message is, as far as could be told, if it has envelopes. The key is empty if it has none. */
    public record Owner(boolean hasEnvelopes, boolean sealedWhole, String key, List<String> indexEntries) {}

    public static Owner owner(Kept kept) {
        Map<String, String> envelope = Json.readHeaders(kept.envelope());
        String index = envelope.getOrDefault(INDEX, "");
        return new Owner(
                envelope.containsKey(KEY) || envelope.containsKey(SEALED),
                envelope.containsKey(SEALED),
                envelope.getOrDefault(KEY, ""),
                index.isEmpty() ? List.of() : List.of(index.split(" ", -1)));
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
