package dev.waybill.settings;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A place that can be read. It knows no setting: {@link Settings} tells it what to expect, from the records. */
public interface Input extends Place {

    /** A section that has this setting may be written as its value, as in {@code cdc: true}. */
    String SWITCH = "enabled";

    @Override
    Input in(String name);

    /** Says that this is a section, with these settings and no others. Returns false if it has been found to be none. */
    boolean section(List<String> names);

    /** Where this section's {@link #SWITCH} is: below it, or in its place. */
    Input switchOf();

    /** Null if it is absent or wrong. */
    <T> @Nullable T value(Class<T> type);

    /** One value counts as a list of one. */
    List<String> list();

    /**
     * Hands over each entry of a map whose keys the author chooses.
     *
     * @param ofSections whether the entries are sections, and not single values
     */
    void entries(boolean ofSections, BiConsumer<String, Input> reader);

    /** What to say of a value that is not of its type. A converter's own message would quote it. */
    static String expectation(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(" or ", "Give ", "."));
        }
        if (type == Duration.class) {
            return "Give a duration in whole numbers with units: 500ms, 1s, 1h30m or 7d.";
        }
        if (type == Integer.class) {
            return "Give a whole number. Write it in digits alone, up to 2147483647.";
        }
        return type == Boolean.class ? "Give true or false." : "It cannot be read. Check its placeholders.";
    }
}
