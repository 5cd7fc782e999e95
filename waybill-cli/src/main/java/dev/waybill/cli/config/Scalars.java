package dev.waybill.cli.config;

import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.waybill.settings.Input;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The setting decides a value's type, not YAML: {@code "10"} may be a number, and a password {@code 007} is text. */
final class Scalars {

    private static final JsonMapper JACKSON = JsonMapper.builder()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .build();

    private Scalars() {}

    /** Throws an {@link IllegalArgumentException} that does not quote the text. */
    static <T> T parse(String text, Class<T> type) {
        try {
            T value = type.cast(type == String.class ? text : convert(text.strip(), type));
            if (value != null) {
                return value;
            }
        } catch (IllegalArgumentException quotesTheText) {
            // Refused below.
        }
        throw new IllegalArgumentException(Input.expectation(type));
    }

    private static @Nullable Object convert(String text, Class<?> type) {
        if (type == Boolean.class) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "yes", "on" -> true;
                case "false", "no", "off" -> false;
                default -> null;
            };
        }
        return type == Duration.class ? Durations.parse(text) : JACKSON.convertValue(text, type);
    }
}
