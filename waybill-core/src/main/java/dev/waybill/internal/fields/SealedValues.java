package dev.waybill.internal.fields;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.EventName;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.event.WireSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The form of sealed values, which takes no key to see. An envelope is {@code $sealed:<version>:<key id>:<base64url>}. */
public final class SealedValues {

    /** The string that stands for a value that was erased. */
    public static final String ERASED = "$erased";

    /** How every envelope begins. */
    public static final String ANY_PREFIX = "$sealed:";

    /** How one under a key of the keyring begins. */
    public static final String PREFIX = ANY_PREFIX + "1:";

    /** How one under a subject's key begins. */
    public static final String SUBJECT_PREFIX = ANY_PREFIX + "2:";

    /** The id of a subject's key. */
    public static final Pattern SUBJECT_KEY_ID = Pattern.compile("[0-9a-f]{32}");

    /** A nonce and a tag take 38 characters. */
    private static final Pattern ENVELOPE = Pattern.compile("\\$sealed:1:(0|[1-9][0-9]{0,9}):([A-Za-z0-9_-]{38,}+)");

    private static final Pattern SUBJECT_START = Pattern.compile("\\$sealed:2:(" + SUBJECT_KEY_ID + "):");
    private static final Pattern SUBJECT_ENVELOPE = Pattern.compile(SUBJECT_START + "[A-Za-z0-9_-]{38,}+");
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();
    private static final byte[] SEALED_START = ('"' + ANY_PREFIX).getBytes(UTF_8);
    private static final byte[] ERASED_JSON = ('"' + ERASED + '"').getBytes(UTF_8);

    private SealedValues() {}

    public static String envelope(long keyId, byte[] ciphertext) {
        return PREFIX + keyId + ':' + BASE64.encodeToString(ciphertext);
    }

    public static String envelope(String subjectKeyId, byte[] ciphertext) {
        return SUBJECT_PREFIX + subjectKeyId + ':' + BASE64.encodeToString(ciphertext);
    }

    public static boolean isEnvelope(String text) {
        return (text.startsWith(PREFIX) ? ENVELOPE : SUBJECT_ENVELOPE)
                .matcher(text)
                .matches();
    }

    /** Empty if it was changed in a way that the decoder would pass over, such as in the last character's spare bits. */
    public static byte[] ciphertext(String envelope) {
        String text = envelope.substring(envelope.lastIndexOf(':') + 1);
        byte[] bytes =
                text.length() % 4 == 1 ? new byte[0] : Base64.getUrlDecoder().decode(text);
        return BASE64.encodeToString(bytes).equals(text) ? bytes : new byte[0];
    }

    /** The id of the subject's key that opens it, if it is such an envelope. */
    public static Optional<String> subjectKeyId(String text) {
        Matcher parts = SUBJECT_ENVELOPE.matcher(text);
        return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
    }

    /** The subjects' keys that any text names. It parses nothing. */
    public static List<String> subjectKeyIds(byte[] payload) {
        String text = searchable(payload);
        return text.contains(SUBJECT_PREFIX)
                ? SUBJECT_START
                        .matcher(text)
                        .results()
                        .map(found -> found.group(1))
                        .distinct()
                        .toList()
                : List.of();
    }

    /** The key of an envelope, for a person to read: {@code key 123}, or {@code subject's key 0a1b...}. */
    public static String keyName(String envelope) {
        return subjectKeyId(envelope)
                .map(id -> "subject's key " + id)
                .orElseGet(() -> "key " + keyId(envelope).orElseThrow());
    }

    /** The id of the keyring's key that opens it, if it is such an envelope. */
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
                .filter(SealedValues::isEnvelope);
    }

    public static boolean isErased(byte[] payload, PayloadValue value) {
        return startsWith(payload, value, ERASED_JSON);
    }

    public static byte[] erase(byte[] payload, List<PayloadValue> values) {
        return PayloadValue.replace(payload, values, value -> ERASED_JSON);
    }

    /** No payload has more envelopes than this. It parses nothing. */
    public static int atMost(byte[] payload) {
        String text = searchable(payload);
        int count = 0;
        for (int at = text.indexOf('"' + ANY_PREFIX); at >= 0; at = text.indexOf('"' + ANY_PREFIX, at + 1)) {
            count += text.startsWith(PREFIX, at + 1) || text.startsWith(SUBJECT_PREFIX, at + 1) ? 1 : 0;
        }
        return count;
    }

    /** False if no value is sealed or erased. It parses nothing, since every delivered payload passes through here. */
    public static boolean mayBeIn(byte[] payload) {
        return searchable(payload).contains("\"$");
    }

    /** The envelopes in a payload. One that is not JSON has none. */
    public static Finding find(byte[] payload) {
        return strings(payload, SEALED_START, SealedValues::hasEnvelope);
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
            String key = keyName(envelopeAt(payload, value).orElseThrow());
            return ("\"<sealed with " + key + ">\"").getBytes(UTF_8);
        });
    }

    /** Chooses a key for a value, and returns its envelope. */
    public interface ValueSealer {
        String seal(PayloadValue value, byte[] json, byte[] context);
    }

    /** Seals these values, each bound to the event as its receivers will know it, and to its place. */
    public static byte[] seal(EventName event, byte[] payload, List<PayloadValue> values, ValueSealer sealer) {
        EventName sent = new EventName(WireSource.encode(event.source()), event.id(), event.type());
        return PayloadValue.replace(
                payload,
                values,
                value -> ('"' + sealer.seal(value, value.in(payload), context(sent, value.pointer())) + '"')
                        .getBytes(UTF_8));
    }

    private static boolean hasEnvelope(byte[] payload, PayloadValue value) {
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
