package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.EventName;
import dev.waybill.IncomingMessage;
import dev.waybill.SealException;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.spi.Sealer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The body of a message that is set aside. Its fields cannot be trusted to be in their places, so it is sealed whole. */
public record SealedBody(Protection protection, String inbox) {

    /** What it is bound to. No event has an empty source. */
    public static EventName name(String inbox) {
        return new EventName("", "set-aside", inbox);
    }

    /**
     * Whether a message may hold sensitive values in the clear. A node without keys cannot afford to be as wary, since it
     * must then leave the message with the broker: it goes by what the message shows.
     *
     * @param type null if it could not be read
     * @param data the body, or the part of it that would be the payload
     */
    public boolean isNeededFor(@Nullable String type, IncomingMessage message, byte[] data) {
        if (message.body().length == 0) {
            return false;
        }
        Map<String, SensitiveFields> sealed = protection.types.view().incoming();
        if (protection.sealer != null || sealed.isEmpty()) {
            return type == null ? !sealed.isEmpty() : sealed.containsKey(type);
        }
        String text = message.attributes() + " " + message.headers() + " " + new String(message.body(), UTF_8);
        return sealed.entrySet().stream()
                .filter(each -> type == null ? text.contains(each.getKey()) : type.equals(each.getKey()))
                .anyMatch(each -> !looksSealed(data, each.getValue()));
    }

    /** An envelope elsewhere, or in what is not JSON, says nothing about the values beside it. */
    private static boolean looksSealed(byte[] data, SensitiveFields fields) {
        List<PayloadValue> marked = Layout.marksIn(data, fields).spans();
        return marked.stream()
                        .anyMatch(value -> SealedValues.envelopeAt(data, value).isPresent())
                && marked.stream().noneMatch(value -> Sealing.isClear(data, value));
    }

    /** Returns a JSON string. */
    public byte[] seal(@Nullable String type, byte[] body) {
        Sealer keyring = protection.sealer;
        if (keyring == null) {
            throw new NoKeys(Objects.requireNonNullElse(type, "that this message names"));
        }
        return SealedValues.seal(
                name(inbox),
                body,
                List.of(new PayloadValue("", 0, body.length)),
                (whole, bytes, context) -> keyring.seal(bytes, context));
    }

    public byte[] open(byte[] stored) {
        return open(stored, inbox, protection.sealer);
    }

    public static byte[] open(byte[] stored, String inbox, @Nullable Sealer sealer) {
        String envelope = SealedValues.envelopeAt(stored, new PayloadValue("", 0, stored.length))
                .orElseThrow(() -> new SealException("Its sealed body was damaged."));
        if (sealer == null) {
            throw new SealException("Its body is sealed with the " + SealedValues.keyName(envelope)
                    + ", and this node has no keyring.");
        }
        return sealer.open(envelope, SealedValues.context(name(inbox), ""));
    }
}
