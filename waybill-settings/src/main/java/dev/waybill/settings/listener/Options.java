package dev.waybill.settings.listener;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** The options of one listener, gathered from all of its methods, with their placeholders resolved. */
final class Options<M extends ListenerMethod> {

    private record Given<M>(String text, M by) {}

    private final Framework<M> framework;
    private final Map<String, Given<M>> given = new HashMap<>();

    Options(List<M> methods, Framework<M> framework) {
        this.framework = framework;
        for (M method : methods) {
            gather(method, method.attributes());
        }
    }

    boolean has(String option) {
        return given.containsKey(option);
    }

    /** Where an option stands. */
    M origin(String option) {
        return require(option).by();
    }

    /** What the parser refuses with an {@link IllegalArgumentException} is reported with the option's place. */
    <T> T get(String option, Function<String, T> parser, T otherwise) {
        if (!has(option)) {
            return otherwise;
        }
        Given<M> value = require(option);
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
    List<String> entries(M method, String option) {
        return Arrays.stream(
                        (String[]) Objects.requireNonNull(method.attributes().get(option)))
                .flatMap(text -> Arrays.stream(framework.resolve(method, text).split(",")))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    private Given<M> require(String option) {
        return Objects.requireNonNull(given.get(option));
    }

    private void gather(M method, Map<?, ?> attributes) {
        attributes.forEach((option, value) -> {
            if (value instanceof Map<?, ?> nested) {
                gather(method, nested);
            } else if (value instanceof String || Boolean.TRUE.equals(value)) {
                add(option.toString(), new Given<>(framework.resolve(method, value.toString()), method));
            }
        });
    }

    private void add(String option, Given<M> value) {
        Given<M> earlier = value.text().isEmpty() ? null : given.putIfAbsent(option, value);
        if (earlier != null && !earlier.text().equals(value.text())) {
            throw value.by()
                    .mistake("has " + option + " = \"" + value.text() + "\", and "
                            + earlier.by().place() + " has \"" + earlier.text()
                            + "\" for the same listener. Give the option once.");
        }
    }
}
