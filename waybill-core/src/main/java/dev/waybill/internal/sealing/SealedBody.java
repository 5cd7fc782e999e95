package dev.waybill.internal.sealing;

import dev.waybill.SealException;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.spi.EventName;
import dev.waybill.spi.PayloadValue;
import dev.waybill.spi.SealedValues;
import dev.waybill.spi.Sealer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of a message that is set aside. Its fields cannot be trusted to be in their places, so it is sealed whole. */
public record SealedBody(Protection protection, String inbox) {

    /** What it is bound to. No event has an empty source. */
    public static EventName name(String inbox) {
        return new EventName("", "set-aside", inbox);
    }

    /**
     * Whether a message may hold sensitive values in the clear.
     *
     * @param type null if it could not be read
     * @param admitted its event, if it has one. On a node without keys, that shows that its sender sealed it.
     */
    public boolean isNeededFor(@Nullable String type, @Nullable OutgoingEvent admitted) {
        SealedTypes.View view = protection.types.view();
        if (protection.sealer != null) {
            return type == null ? !view.byType().isEmpty() : view.byType().containsKey(type);
        }
        return type != null
                && view.byType().containsKey(type)
                && (admitted == null || admitted.revision() < view.revision());
    }

    /** Returns a JSON string. */
    public byte[] seal(@Nullable String type, byte[] body) {
        if (protection.sealer == null) {
            throw new NoKeys(String.valueOf(type));
        }
        return SealedValues.seal(name(inbox), body, List.of(new PayloadValue("", 0, body.length)), protection.sealer);
    }

    public byte[] open(byte[] stored) {
        String envelope = SealedValues.envelopeAt(stored, new PayloadValue("", 0, stored.length))
                .orElseThrow(() -> new SealException("Its sealed body was damaged."));
        Sealer sealer = protection.sealer;
        if (sealer == null) {
            throw new SealException("Its body is sealed with the key "
                    + SealedValues.keyId(envelope).orElseThrow() + ", and this node has no keyring.");
        }
        return sealer.open(envelope, name(inbox).context(""));
    }
}
