package dev.waybill.internal.event;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.spi.PayloadCodec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The codecs that were chosen for some types. As for a listener's routes, an exact type wins over a pattern. */
public record Codecs(List<Choice> choices) {

    public static final Codecs NONE = new Codecs(List.of());

    /** A codec, and the types that it is for. */
    public record Choice(TypePattern pattern, PayloadCodec codec) {}

    public Codecs with(String types, PayloadCodec codec) {
        if (choices.stream().anyMatch(choice -> choice.pattern().text().equals(types))) {
            throw new IllegalArgumentException(types + " has two codecs. Give it one.");
        }
        List<Choice> more = new ArrayList<>(choices);
        more.add(new Choice(TypePattern.parse(types), required("codec", codec)));
        more.sort(Comparator.comparing(choice -> !choice.pattern().isExact()));
        return new Codecs(List.copyOf(more));
    }

    Optional<PayloadCodec> chosenFor(String type) {
        for (Choice choice : choices) {
            if (choice.pattern().matches(type)) {
                return Optional.of(choice.codec());
            }
        }
        return Optional.empty();
    }
}
