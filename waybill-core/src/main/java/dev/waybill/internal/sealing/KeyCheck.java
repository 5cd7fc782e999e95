package dev.waybill.internal.sealing;

import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.MarkedValues;
import dev.waybill.internal.fields.PayloadValue;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells whether an event's key is one of its sensitive values, however the key was given. */
final class KeyCheck {

    private KeyCheck() {}

    /** The sensitive value that holds the key, unless the payload has the key in the clear too. */
    static Optional<PayloadValue> leak(@Nullable String key, byte[] payload, List<PayloadValue> sensitive) {
        if (key == null || MarkedValues.isShortNumber(key)) {
            return Optional.empty();
        }
        return sensitive.stream()
                .filter(value -> JsonWalk.texts(value.in(payload)).contains(key))
                .findFirst()
                .filter(value -> !Blanks.textsWithout(payload, sensitive).contains(key));
    }
}
