package dev.waybill.internal.sealing;

import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.PayloadValue;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether an event's key is one of its sensitive values, however the key was given. */
final class KeyCheck {

    /** Short numbers are equal by chance. */
    private static final Pattern SHORT_NUMBER = Pattern.compile("[0-9.-]{1,5}");

    private KeyCheck() {}

    /** Whether a key is one of these texts, or holds one that is too long to be there by chance. */
    static boolean quotes(String key, List<String> texts) {
        return !SHORT_NUMBER.matcher(key).matches()
                && texts.stream().anyMatch(text -> text.length() < 6 ? key.equals(text) : key.contains(text));
    }

    /** The sensitive value that holds the key, unless the payload has the key in the clear too. */
    static Optional<PayloadValue> leak(@Nullable String key, byte[] payload, List<PayloadValue> sensitive) {
        if (key == null || SHORT_NUMBER.matcher(key).matches()) {
            return Optional.empty();
        }
        return sensitive.stream()
                .filter(value -> JsonWalk.texts(value.in(payload)).contains(key))
                .findFirst()
                .filter(value -> !Blanks.textsWithout(payload, sensitive).contains(key));
    }
}
