package dev.waybill.internal.fields;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.EventName;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.event.WireSource;
import dev.waybill.spi.Sealer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The form of sealed values, which takes no key to see. An envelope is {@code $sealed:1:<key id>:<base64url>}. */
public final class SealedValues {

    /** The string that stands for a value that was erased. */
    public static final String ERASED = "$erased";

    /** How every envelope begins. */
    public static final String PREFIX = "$sealed:1:";

    /** A nonce and a tag take 38 characters. */
    private static final Pattern ENVELOPE = Pattern.compile("\\$sealed:1:(0|[1-9][0-9]{0,9}):([A-Za-z0-9_-]{38,}+)");

    private static final byte[] SEALED_START = ('"' + PREFIX).getBytes(UTF_8);
    private static final byte[] ERASED_JSON = ('"' + ERASED + '"').getBytes(UTF_8);

    private SealedValues() {}

    public static String envelope(long keyId, byte[] ciphertext) {
        return PREFIX + keyId + ':' + Base64.getUrlEncoder().withoutPadding().encodeToString(ciphertext);
    }

    /** The id of the key that opens it, unless the text is no envelope. */
    public static OptionalLong keyId(String text) {
        Matcher parts = ENVELOPE.matcher(text);
        return parts.matches() ? OptionalLong.of(Long.parseLong(parts.group(1))) : OptionalLong.empty();
    }

    /** The envelope that a value is, if it is one. */
    public static Optional<String> envelopeAt(byte[] payload, PayloadValue value) {
        if (!startsWith(payload, value, SEALED_START)) {
            return Optional.empty();
        }
        return Optional.of(new String(payload, value.start() + 1, value.end() - value.start() - 2, ISO_8859_1))
                .filter(text -> keyId(text).isPresent());
    }

    public static boolean isErased(byte[] payload, PayloadValue value) {
        return startsWith(payload, value, ERASED_JSON);
    }

    /** No payload has more envelopes than this. It parses nothing. */
    public static int atMost(byte[] payload) {
        String text = searchable(payload);
        int count = 0;
        for (int at = text.indexOf('"' + PREFIX); at >= 0; at = text.indexOf('"' + PREFIX, at + 1)) {
            count++;
        }
        return count;
    }

    /** False if no value is sealed or erased. It parses nothing, since every delivered payload passes through here. */
    public static boolean mayBeIn(byte[] payload) {
        return searchable(payload).contains("\"$");
    }

    /** The envelopes in a payload. One that is not JSON has none. */
    public static Finding find(byte[] payload) {
        return strings(payload, SEALED_START, SealedValues::isEnvelope);
    }

    public static Finding findErased(byte[] payload) {
        return strings(payload, ERASED_JSON, SealedValues::isErased);
    }

    /** The associated data for an event's value at a JSON Pointer. Stored values depend on it, so it never changes. */
    public static byte[] context(EventName event, String pointer) {
        return String.join("\0", "waybill-event", event.source(), event.id(), event.type(), pointer)
                .getBytes(UTF_8);
    }

    /** The payload for a person to read: each envelope becomes {@code "<sealed with key 123>"}. */
    public static byte[] display(byte[] payload) {
        return PayloadValue.replace(payload, find(payload).spans(), value -> {
            long keyId = keyId(envelopeAt(payload, value).orElseThrow()).orElseThrow();
            return ("\"<sealed with key " + keyId + ">\"").getBytes(UTF_8);
        });
    }

    /** Seals these values, each bound to the event as its receivers will know it, and to its place. */
    public static byte[] seal(EventName event, byte[] payload, List<PayloadValue> values, Sealer sealer) {
        EventName sent = new EventName(WireSource.encode(event.source()), event.id(), event.type());
        return PayloadValue.replace(
                payload,
                values,
                value -> ('"' + sealer.seal(value.in(payload), context(sent, value.pointer())) + '"').getBytes(UTF_8));
    }

    private static boolean isEnvelope(byte[] payload, PayloadValue value) {
        return envelopeAt(payload, value).isPresent();
    }

    private static boolean startsWith(byte[] payload, PayloadValue value, byte[] start) {
        int end = Math.min(value.start() + start.length, payload.length);
        return Arrays.equals(payload, value.start(), end, start, 0, start.length);
    }

    /** One character for each byte, which the JDK copies and searches many bytes at a time. */
    private static String searchable(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    private static Finding strings(byte[] payload, byte[] start, BiPredicate<byte[], PayloadValue> test) {
        if (!searchable(payload).contains(searchable(start))) {
            return Finding.NOTHING;
        }
        List<PayloadValue> found = new ArrayList<>();
        PointerBudget pointers = new PointerBudget(payload);
        boolean json = JsonWalk.everyValue(payload, (place, from, to) -> {
            if (test.test(payload, new PayloadValue("", from, to))) {
                found.add(pointers.valueAt(place, from, to));
            }
        });
        return json ? pointers.finding(found) : Finding.NOTHING;
    }
}
