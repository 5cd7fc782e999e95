package dev.waybill.spring.config;

import dev.waybill.SetupException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;

/**
 * A property's name, at which mistakes are noted. Whatever refuses a value with an {@link IllegalArgumentException}
 * makes one, so the builders' own checks are the properties' too.
 */
final class Place {

    private static final Pattern JAVA_NAME = Pattern.compile(
            "\\b(?:poll|drain|log|claim|max|first|expire|ca|client" + "|trust|key|rate)(?:[A-Z][a-z]+)+\\b");

    private final ConfigurationPropertyName name;
    private final Sources sources;
    private final Set<ConfigurationPropertyName> given;
    private final Map<String, String> mistakes;

    private Place(
            ConfigurationPropertyName name,
            Sources sources,
            Set<ConfigurationPropertyName> given,
            Map<String, String> mistakes) {
        this.name = name;
        this.sources = sources;
        this.given = given;
        this.mistakes = mistakes;
    }

    static Place root(Sources sources) {
        return new Place(Sources.ROOT, sources, new HashSet<>(), new LinkedHashMap<>());
    }

    ConfigurationPropertyName name() {
        return name;
    }

    Place at(ConfigurationPropertyName other) {
        return new Place(other, sources, given, mistakes);
    }

    Place in(String child) {
        return at(name.append(child));
    }

    /** The entry of a map, whose key may be any text. */
    Place entry(String key) {
        ConfigurationPropertyName plain = name.append(ConfigurationPropertyName.adapt(key, '.'));
        return at(given.contains(plain) ? plain : name.append("[" + key + "]"));
    }

    void markGiven() {
        for (int size = 1; size <= name.getNumberOfElements(); size++) {
            given.add(name.chop(size));
        }
    }

    /** Also true of a value that could not be read, so that it is not reported as missing too. */
    boolean isGiven() {
        return given.contains(name);
    }

    boolean has(String child) {
        return in(child).isGiven();
    }

    /** Only a property's first mistake is kept: the others tend to follow from it. */
    void wrong(String problem) {
        String origin = sources.origin(name).map(it -> " (" + it + ")").orElse("");
        mistakes.putIfAbsent(toString(), this + ": " + problem + origin);
    }

    void require(String... children) {
        for (String child : children) {
            if (!has(child)) {
                in(child).wrong("It is missing.");
            }
        }
    }

    void refuse(String problem, String... children) {
        Stream.of(children).filter(this::has).forEach(child -> in(child).wrong(problem));
    }

    boolean requireOneOf(String... children) {
        if (Stream.of(children).noneMatch(this::has)) {
            wrong("Give it one of " + String.join(", ", children) + ".");
            return false;
        }
        return allowOneOf(children);
    }

    boolean allowOneOf(String... children) {
        List<String> found = Stream.of(children).filter(this::has).toList();
        if (found.size() > 1) {
            wrong("It has " + String.join(" and ", found) + ". Keep one of them.");
        }
        return found.size() <= 1;
    }

    /** Empty if the value is absent or refused. */
    <T, R> Optional<R> make(@Nullable T value, Function<T, R> function) {
        try {
            return Optional.ofNullable(value).map(function);
        } catch (IllegalArgumentException | SetupException refusal) {
            wrong(inPropertyWords(String.valueOf(refusal.getMessage())));
            return Optional.empty();
        }
    }

    /** Returns whether there was a value, and it was taken. */
    <T> boolean use(@Nullable T value, Consumer<T> consumer) {
        return make(value, it -> {
                    consumer.accept(it);
                    return it;
                })
                .isPresent();
    }

    void throwIfWrong() {
        if (!mistakes.isEmpty()) {
            throw new InvalidPropertiesException(List.copyOf(mistakes.values()));
        }
    }

    /** As it was written, where the name's own text would be in lower case. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("waybill");
        for (int i = 1; i < name.getNumberOfElements(); i++) {
            String element = name.getElement(i, Form.ORIGINAL);
            text.append(element.matches("[\\w-]+") && !name.isNumericIndex(i) ? "." + element : "[" + element + "]");
        }
        return text.toString();
    }

    private static String inPropertyWords(String message) {
        return JAVA_NAME
                .matcher(message)
                .replaceAll(javaName -> DataObjectPropertyName.toDashedForm(javaName.group()))
                .replace("login()", "login")
                .replace("at() takes", "servers holds")
                .replace("source() takes", "group holds");
    }
}
