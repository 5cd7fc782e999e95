package dev.waybill.internal.event;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The annotations that move a member's value, which Jackson 2 and 3 share. */
public final class JacksonHints {

    private JacksonHints() {}

    public static List<String> aliases(Field field) {
        JsonAlias alias = field.getAnnotation(JsonAlias.class);
        return alias == null ? List.of() : List.of(alias.value());
    }

    /** If its members are written among its owner's: what goes before and after their names. */
    public static Optional<List<String>> unwrapping(Field field) {
        return Optional.ofNullable(field.getAnnotation(JsonUnwrapped.class))
                .filter(JsonUnwrapped::enabled)
                .map(unwrapped -> List.of(unwrapped.prefix(), unwrapped.suffix()));
    }

    public static boolean isIgnored(Field field) {
        return field.isAnnotationPresent(JsonIgnore.class) || field.isAnnotationPresent(JsonBackReference.class);
    }

    /** Whether it is written as one value, and not member by member. */
    public static boolean isOneValue(Class<?> type) {
        return Stream.concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods()))
                .anyMatch(member -> member.isAnnotationPresent(JsonValue.class));
    }
}
