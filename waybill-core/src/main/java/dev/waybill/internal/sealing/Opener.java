package dev.waybill.internal.sealing;

import dev.waybill.EventName;
import dev.waybill.SealException;
import dev.waybill.internal.event.WireSource;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.spi.Sealer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the envelopes of one event. */
public record Opener(@Nullable Sealer keys, EventName event) {

    /** Hears of an envelope that does not open. Unless it throws, the envelope stays as it is. */
    public interface Shut {
        void found(PayloadValue value, long keyId, SealException why);
    }

    /**
     * Returns the payload with these values in the clear.
     *
     * @param values envelopes, and erased values, which become null
     * @param opened gets the JSON that each envelope held
     */
    public byte[] open(byte[] payload, List<PayloadValue> values, Consumer<byte[]> opened, Shut shut) {
        return PayloadValue.replace(payload, values, value -> {
            if (SealedValues.isErased(payload, value)) {
                return Blanks.NULL;
            }
            String envelope = SealedValues.envelopeAt(payload, value).orElseThrow();
            try {
                byte[] json = open(envelope, value.pointer());
                opened.accept(json);
                return json;
            } catch (SealException e) {
                shut.found(value, SealedValues.keyId(envelope).orElseThrow(), e);
                return value.in(payload);
            }
        });
    }

    private byte[] open(String envelope, String pointer) {
        if (keys == null) {
            throw new SealException("It needs the key "
                    + SealedValues.keyId(envelope).orElseThrow() + ", and this node has no keyring.");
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
