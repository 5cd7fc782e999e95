package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.EventName;
import dev.waybill.IncomingMessage;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.sealing.SealedBody;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.spi.Sealer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A message as it is set aside: unchanged, whatever it holds, up to a size, and sealed if need be. */
public final class Keeping {

    /** Above the default limit on payloads, so that raising that lets in what was somewhat too large. */
    private static final int LEAST_BODY_BYTES = 4 << 20;

    private static final int MAX_ENVELOPE_CHARS = 64 * 1024;
    /** Quotes, colon and comma, so that a host of tiny headers is bounded too. */
    private static final int CHARS_PER_ENTRY = 6;

    private static final int MAX_REASON_BYTES = 2048;
    static final String ATTRIBUTE = "attribute:";
    static final String HEADER = "header:";
    static final String CONTENT_TYPE = "content-type";
    private static final String PROBLEM = "problem";

    /** Says that the body is sealed whole. */
    private static final String SEALED = "sealed";

    /** The ids of the keys that the sender's envelopes need, which a sealed body or Base64 would hide. */
    static final String NEEDS = "needs";

    /** These say what it is and whose, for an erasure. */
    static final String TYPE = "type";

    static final String KEY = "key";
    static final String INDEX = "index";

    /** No type or key is longer. */
    private static final int MAX_NAME_CHARS = 255;

    private static final Pattern KEY_ID = Pattern.compile(Pattern.quote(SealedValues.PREFIX) + "([0-9]{1,10}):");

    private Keeping() {}

    static Kept keep(InboxSettings inbox, Arrival arrival, String reason, Inboxes.Context context) {
        IncomingMessage message = arrival.message();
        byte[] body = message.body();
        int most = Math.max(LEAST_BODY_BYTES, context.maxPayloadBytes());
        byte[] stored = body.length > most ? Arrays.copyOf(body, most) : body;
        Map<String, String> all = new LinkedHashMap<>();
        String type = Reading.partOf(inbox, message, Part.TYPE);
        SealedBody sealing = new SealedBody(context.protection(), inbox.name());
        byte[] data = Structured.dataOf(message);
        if (sealing.isNeededFor(type, message, data)) {
            stored = sealing.seal(type, stored);
            all.put(SEALED, "body");
        }
        all.put(TYPE, name(type));
        all.put(KEY, name(Reading.partOf(inbox, message, Part.KEY)));
        all.put(
                INDEX,
                arrival.event() == null ? "" : String.join(" ", arrival.event().indexEntries()));
        all.put(NEEDS, keyIdsIn(data));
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
                Text.clean(reason, MAX_REASON_BYTES),
                Json.writeAscii(envelope),
                stored,
                body.length,
                body.length > most || envelope.size() < all.size());
    }

    private static String name(@Nullable String found) {
        return found == null || found.length() > MAX_NAME_CHARS ? "" : found;
    }

    static String keyIdsIn(byte[] data) {
        return KEY_ID.matcher(new String(data, UTF_8))
                .results()
                .map(found -> found.group(1))
                .distinct()
                .collect(joining(" "));
    }

    /** The message with its body as it is stored. */
    public static IncomingMessage restore(Kept kept) {
        return restore(kept, UnaryOperator.identity());
    }

    static IncomingMessage restore(Kept kept, UnaryOperator<byte[]> open) {
        Map<String, String> envelope = Json.readHeaders(kept.envelope());
        byte[] body = envelope.containsKey(SEALED) ? open.apply(kept.body()) : kept.body();
        String problem = envelope.get(PROBLEM);
        IncomingMessage message = IncomingMessage.of(
                under(ATTRIBUTE, envelope), under(HEADER, envelope), envelope.get(CONTENT_TYPE), body);
        return problem == null ? message : message.withProblem(problem);
    }

    /**
     * What would be a message's payload, and the name that envelopes in it would be bound to.
     *
     * @throws SealException if its body is sealed, and the keyring does not open it
     */
    public static Content content(Kept kept, Sealer keyring) {
        IncomingMessage message = restore(kept, body -> SealedBody.open(body, kept.inbox(), keyring));
        Map<String, String> attributes = message.attributes();
        return new Content(
                new EventName(
                        attributes.getOrDefault(Part.SOURCE.attribute, ""),
                        attributes.getOrDefault(Part.ID.attribute, ""),
                        owner(kept).type()),
                Structured.dataOf(message));
    }

    /** A message, as far as it can be seen as an event. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Content(EventName name, byte[] payload) {}

    /**
     * What a message is and whose, as far as could be told. The type and the key are empty if it has none.
     *
     * @param neededKeys those of the envelopes that it came with
     */
    public record Owner(
            boolean sealedWhole, List<Long> neededKeys, String type, String key, List<String> indexEntries) {

        public boolean hasEnvelopes() {
            return sealedWhole || !neededKeys.isEmpty();
        }
    }

    public static Owner owner(Kept kept) {
        Map<String, String> envelope = Json.readHeaders(kept.envelope());
        return new Owner(
                envelope.containsKey(SEALED),
                words(envelope.getOrDefault(NEEDS, "")).stream()
                        .map(Long::valueOf)
                        .toList(),
                envelope.getOrDefault(TYPE, ""),
                envelope.getOrDefault(KEY, ""),
                words(envelope.getOrDefault(INDEX, "")));
    }

    private static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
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
