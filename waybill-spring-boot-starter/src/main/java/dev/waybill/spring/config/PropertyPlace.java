package dev.waybill.spring.config;

import static java.util.Objects.requireNonNull;

import dev.waybill.settings.Input;
import dev.waybill.settings.Place;
import dev.waybill.settings.application.Locations;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;

/** A property's name. Unknown names are found only at the end, when {@link KnownNames} has all that were looked for. */
record PropertyPlace(ConfigurationPropertyName name, PropertyReader reader) implements Input {

    PropertyPlace at(ConfigurationPropertyName other) {
        return new PropertyPlace(other, reader);
    }

    void markGiven() {
        for (int size = 1; size <= name.getNumberOfElements(); size++) {
            reader.given.add(name.chop(size));
        }
    }

    @Override
    public PropertyPlace in(String child) {
        return at(name.append(child));
    }

    @Override
    public Place entry(String key) {
        PropertyPlace plain = at(name.append(ConfigurationPropertyName.adapt(key, '.')));
        return plain.isGiven() ? plain : in("[" + key + "]");
    }

    @Override
    public boolean isGiven() {
        return reader.given.contains(name);
    }

    @Override
    public void wrong(String problem) {
        reader.note(this, problem);
    }

    @Override
    public Path file(String location) {
        return Locations.file(location, classLoader());
    }

    @Override
    public String fileName(String location) {
        return Locations.fileName(location, classLoader());
    }

    @Override
    public ClassLoader classLoader() {
        return requireNonNull(reader.application.getClassLoader());
    }

    @Override
    public boolean section(List<String> names) {
        reader.known.section(name);
        return true;
    }

    @Override
    public Input switchOf() {
        PropertyPlace below = in(SWITCH);
        reader.known.value(name);
        reader.known.value(below.name);
        return reader.sources
                .find(below.name, name)
                .map(property -> at(property.getName()))
                .orElse(below);
    }

    @Override
    public <T> @Nullable T value(Class<T> type) {
        reader.known.value(name);
        return type.cast(reader.values.single(this, type));
    }

    @Override
    public List<String> list() {
        reader.known.value(name);
        return reader.values.list(this);
    }

    @Override
    public void entries(boolean ofSections, BiConsumer<String, Input> entryReader) {
        reader.known.section(name);
        int depth = name.getNumberOfElements();
        Map<ConfigurationPropertyName, String> keys = new HashMap<>();
        // Variables come last, and add an entry only if they do not belong to one that a file has named.
        List<Sources.Entry> below = reader.sources.entries().stream()
                .filter(entry -> name.isAncestorOf(entry.name()))
                .sorted(Comparator.comparing(Sources.Entry::variable))
                .toList();
        for (Sources.Entry entry : below) {
            if (entry.variable() && reader.known.has(entry)) {
                continue;
            }
            PropertyPlace place = at(ofSections ? entry.name().chop(depth + 1) : entry.name());
            String key = IntStream.range(depth, place.name.getNumberOfElements())
                    .mapToObj(i -> place.name.getElement(i, Form.ORIGINAL))
                    .collect(Collectors.joining("."));
            String earlier = keys.putIfAbsent(place.name, key);
            if (earlier == null) {
                if (!entry.variable()) {
                    // An inbox needs nothing but its name.
                    place.markGiven();
                }
                entryReader.accept(key, place);
            } else if (!entry.variable() && !earlier.equals(key)) {
                place.wrong("Spring cannot tell this name from " + earlier + ". Spell them alike, or apart.");
            }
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
}
