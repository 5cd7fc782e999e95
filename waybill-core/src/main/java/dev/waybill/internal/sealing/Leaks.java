package dev.waybill.internal.sealing;

import dev.waybill.internal.classes.Member;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.MarkedValues;
import dev.waybill.internal.fields.MarkedValues.Marked;
import dev.waybill.spi.PayloadCodec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Looks for an object's marked values in what stays readable of its JSON. The marks' rules go by the declared classes, and
 * a subclass, a serialiser or a setter can put a value anywhere.
 */
final class Leaks {

    /** A shorter text can be somewhere by chance. */
    private static final int TELLING_LENGTH = 6;

    /** The clear JSON's values and names. */
    private record InTheClear(String text, Set<String> words) {}

    private final Object payload;
    private final PayloadCodec codec;
    private final byte[] clear;
    private final Set<String> sealed = new HashSet<>();
    private final Set<String> clearWords;
    private @Nullable InTheClear readable;
    private @Nullable Set<String> unmarkedWords;

    /** The clear JSON has null for each sealed value, and the list has those values' JSON. */
    Leaks(Object payload, PayloadCodec codec, byte[] clear, List<byte[]> sealedValues) {
        this.payload = payload;
        this.codec = codec;
        this.clear = clear;
        this.clearWords = new HashSet<>(words(JsonWalk.scalars(clear)));
        sealedValues.forEach(json -> sealed.addAll(JsonWalk.scalars(json)));
    }

    /** The first member whose value is readable. One that is nowhere at all is in order, since a codec may leave it out. */
    Optional<Member> among(List<Marked> marked) {
        return marked.stream()
                .filter(each -> !each.isDefault())
                .filter(each -> MarkedValues.textsOf(each.value(), codec).stream()
                        .anyMatch(text -> (sealed.contains(text) && !each.inKey()) ? isCopied(text) : isReadable(text)))
                .map(Marked::member)
                .findFirst();
    }

    private boolean isReadable(String text) {
        if (readable == null) {
            List<String> texts = JsonWalk.texts(clear);
            readable = new InTheClear(String.join("\0", texts), new HashSet<>(words(texts)));
        }
        List<String> words = words(List.of(text));
        return (!words.isEmpty() && readable.words().containsAll(words))
                || (text.length() >= TELLING_LENGTH && readable.text().contains(text));
    }

    /** It is no copy if the application has the same text in a field that it has not marked. */
    private boolean isCopied(String text) {
        List<String> words = words(List.of(text));
        if (text.length() < TELLING_LENGTH || words.isEmpty() || !clearWords.containsAll(words)) {
            return false;
        }
        if (unmarkedWords == null) {
            Set<String> all = new HashSet<>();
            MarkedValues.unmarkedIn(payload).forEach(value -> all.addAll(words(MarkedValues.textsOf(value, codec))));
            unmarkedWords = all;
        }
        return !unmarkedWords.containsAll(words);
    }

    private static List<String> words(List<String> texts) {
        List<String> words = new ArrayList<>();
        for (String text : texts) {
            int start = 0;
            for (int end = 0; end <= text.length(); end++) {
                if (end == text.length() || !Character.isLetterOrDigit(text.charAt(end))) {
                    if (end > start) {
                        words.add(text.substring(start, end).toLowerCase(Locale.ROOT));
                    }
                    start = end + 1;
                }
            }
        }
        return words;
    }
}
