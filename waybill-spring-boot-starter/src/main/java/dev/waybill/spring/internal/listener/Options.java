package dev.waybill.spring.internal.listener;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.core.annotation.MergedAnnotation;

/** The options of one listener, gathered from all of its methods, with their placeholders resolved. */
final class Options {

    private record Given(String text, ListenerMethod by) {}

    private final UnaryOperator<String> placeholders;
    private final Map<String, Given> given = new HashMap<>();

    Options(List<ListenerMethod> methods, UnaryOperator<String> placeholders) {
        this.placeholders = placeholders;
        for (ListenerMethod method : methods) {
            gather(method, method.annotation().asMap(MergedAnnotation.Adapt.ANNOTATION_TO_MAP));
        }
    }

    boolean has(String option) {
        return given.containsKey(option);
    }

    /** Where an option stands. */
    ListenerMethod origin(String option) {
        return require(option).by();
    }

    /** What the parser refuses with an {@link IllegalArgumentException} is reported with the option's place. */
    <T> T get(String option, Function<String, T> parser, T otherwise) {
        if (!has(option)) {
            return otherwise;
        }
        Given value = require(option);
        try {
            return parser.apply(value.text());
        } catch (IllegalArgumentException e) {
            throw value.by().mistake("has " + option + " = \"" + value.text() + "\". " + e.getMessage());
        }
    }

    void ifGiven(String option, Consumer<String> use) {
        get(
                option,
                text -> {
                    use.accept(text);
                    return true;
                },
                false);
    }

    /** A placeholder may stand for several entries, separated by commas. */
    List<String> entries(ListenerMethod method, String option) {
        return Arrays.stream(method.annotation().getStringArray(option))
                .flatMap(text -> Arrays.stream(resolve(method, text).split(",")))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    private Given require(String option) {
        return Objects.requireNonNull(given.get(option));
    }

    private void gather(ListenerMethod method, Map<?, ?> attributes) {
        attributes.forEach((option, value) -> {
            if (value instanceof Map<?, ?> nested) {
                gather(method, nested);
            } else if (value instanceof String || Boolean.TRUE.equals(value)) {
                add(option.toString(), new Given(resolve(method, value.toString()), method));
            }
        });
    }

    private void add(String option, Given value) {
        Given earlier = value.text().isEmpty() ? null : given.putIfAbsent(option, value);
        if (earlier != null && !earlier.text().equals(value.text())) {
            throw value.by()
                    .mistake("has " + option + " = \"" + value.text() + "\", and " + earlier.by() + " has \""
                            + earlier.text() + "\" for the same listener. Give the option once.");
        }
    }

    private String resolve(ListenerMethod method, String text) {
        return Values.resolved(method, text, placeholders);
    }
}
