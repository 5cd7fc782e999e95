package dev.waybill.internal.sealing;

import dev.waybill.EventName;
import dev.waybill.SealException;
import dev.waybill.internal.event.WireSource;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.subjects.Keys;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the envelopes of one event. */
public record Opener(@Nullable Keys keys, EventName event) {

    /** Hears of the values that stay unknown. */
    public interface Shut {

        /** Unless it throws, the envelope stays as it is. */
        void found(PayloadValue value, String envelope, SealException why);

        /** For a value that was erased, in its place or with its subject's key. It becomes null. */
        default void erased(PayloadValue value) {}
    }

    /**
     * Returns the payload with these values in the clear.
     *
     * @param values envelopes and erased values
     * @param opened gets the JSON that each envelope held
     */
    public byte[] open(byte[] payload, List<PayloadValue> values, Consumer<byte[]> opened, Shut shut) {
        return PayloadValue.replace(payload, values, value -> {
            String envelope = SealedValues.envelopeAt(payload, value).orElse(null);
            byte[] json = null;
            if (envelope != null) {
                try {
                    json = open(envelope, value.pointer());
                } catch (SealException e) {
                    shut.found(value, envelope, e);
                    return value.in(payload);
                }
            }
            if (json == null) {
                shut.erased(value);
                return Blanks.NULL;
            }
            opened.accept(json);
            return json;
        });
    }

    /** Null if its subject was erased. */
    byte @Nullable [] open(String envelope, String pointer) {
        if (keys == null) {
            throw new SealException(
                    "It needs the " + SealedValues.keyName(envelope) + ", and this node has no keyring.");
        }
        String sent = WireSource.encode(event.source());
        try {
            return keys.open(envelope, context(sent, pointer));
        } catch (SealException e) {
            // The format also allows the source as its publisher spelt it.
            String given = WireSource.decode(sent);
            if (given.equals(sent)) {
                throw e;
            }
            return keys.open(envelope, context(given, pointer));
        }
    }

    private byte[] context(String source, String pointer) {
        return SealedValues.context(new EventName(source, event.id(), event.type()), pointer);
    }
}
