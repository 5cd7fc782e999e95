package dev.waybill.quarkus.internal;

import dev.waybill.settings.Input;
import dev.waybill.settings.Place;
import dev.waybill.settings.application.Locations;
import io.smallrye.config.NameIterator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A property's name. Unknown names are found only at the end, when the reader has all that were looked for. */
record ConfigPlace(String name, @Nullable ConfigPlace parent, ConfigReader reader) implements Input {

    /** As it is written, with its quotes. */
    static String segmentBelow(String section, String name) {
        String rest = name.substring(section.length() + 1);
        return rest.isEmpty() ? rest : rest.substring(0, new NameIterator(rest).getNextEnd());
    }

    @Override
    public ConfigPlace in(String child) {
        return new ConfigPlace(name + "." + child, this, reader);
    }

    @Override
    public Place entry(String key) {
        return in(key).isGiven() ? in(key) : in('"' + key + '"');
    }

    @Override
    public boolean isGiven() {
        return reader.given.contains(name);
    }

    @Override
    public void wrong(String problem) {
        reader.note(name, problem);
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
        return Thread.currentThread().getContextClassLoader();
    }

    @Override
    public boolean section(List<String> names) {
        reader.sections.add(name);
        return true;
    }

    @Override
    public Input switchOf() {
        ConfigPlace below = in(SWITCH);
        reader.values.addAll(List.of(name, below.name));
        return ordinal() > below.ordinal() ? this : below;
    }

    @Override
    public <T> @Nullable T value(Class<T> type) {
        reader.values.add(name);
        String text = text(name);
        if (text == null || (text.isEmpty() && type != String.class)) {
            return null;
        }
        markGiven();
        try {
            return type.cast(type == String.class ? text : convert(text.strip(), type));
        } catch (IllegalArgumentException quotesTheValue) {
            wrong(Input.expectation(type));
            return null;
        }
    }

    /** Without empty items, so that {@code ${NEXT_SECRET:}} can keep a place. */
    @Override
    public List<String> list() {
        reader.values.add(name);
        List<String> indexed = reader.config.getIndexedProperties(name);
        reader.listItems.addAll(indexed);
        Stream.concat(Stream.of(name), indexed.stream()).forEach(this::text);
        if (isGiven()) {
            // So far only a mistake can have marked it.
            return List.of();
        }
        List<String> items = reader.config.getOptionalValues(name, String.class).orElse(List.of()).stream()
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
        if (!items.isEmpty()) {
            markGiven();
        }
        return items;
    }

    @Override
    public void entries(boolean ofSections, BiConsumer<String, Input> entryReader) {
        reader.sections.add(name);
        Map<String, String> spellings = new HashMap<>();
        for (ConfigReader.Entry entry : reader.entries) {
            // A variable adds an entry only if it does not belong to one that a file has named.
            if (!entry.isBelow(name) || (entry.variable() && reader.wasRead(entry))) {
                continue;
            }
            String written =
                    ofSections ? segmentBelow(name, entry.name()) : entry.name().substring(name.length() + 1);
            if (entry.variable() && name.endsWith(".headers")) {
                // Its underscores have arrived as dots, and a header's name has dashes.
                written = written.replace('.', '-');
            }
            ConfigPlace place = in(written);
            String key = written.replace("\"", "");
            String earlier = spellings.putIfAbsent(key, written);
            if (earlier == null) {
                if (!entry.variable()) {
                    // An inbox needs nothing but its name.
                    place.markGiven();
                }
                entryReader.accept(key, place);
            } else if (!earlier.equals(written)) {
                place.wrong("This name is written both with quotes and without. Spell it one way.");
            }
        }
    }

    private @Nullable String text(String property) {
        try {
            return reader.text(property);
        } catch (IllegalArgumentException e) {
            markGiven();
            reader.note(property, String.valueOf(e.getMessage()));
            return null;
        }
    }

    private void markGiven() {
        reader.given.add(name);
        if (parent != null) {
            parent.markGiven();
        }
    }

    /** That of the source which sets it. The higher one wins. */
    private int ordinal() {
        return reader.entries.stream()
                .filter(entry -> entry.name().equals(name))
                .mapToInt(entry -> entry.value().getSourceOrdinal())
                .findFirst()
                .orElse(Integer.MIN_VALUE);
    }

    private static Object convert(String text, Class<?> type) {
        if (type == Duration.class) {
            return ConfigReader.duration(text);
        }
        if (type == Integer.class) {
            return Integer.valueOf(text);
        }
        Object[] choices = type == Boolean.class ? new Object[] {true, false} : type.getEnumConstants();
        return Stream.of(Objects.requireNonNull(choices, type::getName))
                .filter(choice -> choice.toString().toLowerCase(Locale.ROOT).equals(text.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(IllegalArgumentException::new);
    }
}
