package dev.waybill.internal.classes;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Optional;

/** The annotations that move a member's value, which Jackson 2 and 3 share. */
public final class JacksonHints {

    private JacksonHints() {}

    public static List<String> aliases(Member member) {
        return member.annotation(JsonAlias.class)
                .map(alias -> List.of(alias.value()))
                .orElse(List.of());
    }

    /** If its members are written among its owner's: what goes before and after their names. */
    public static Optional<List<String>> unwrapping(Member member) {
        if (member.has(JsonAnyGetter.class) || member.has(JsonAnySetter.class)) {
            return Optional.of(List.of("", ""));
        }
        return member.annotation(JsonUnwrapped.class)
                .filter(JsonUnwrapped::enabled)
                .map(unwrapped -> List.of(unwrapped.prefix(), unwrapped.suffix()));
    }

    /** Whether the class says that it is not meant to travel. */
    public static boolean isIgnored(Member member) {
        return member.isTransient()
                || member.has(JsonIgnore.class)
                || member.has(JsonBackReference.class)
                || member.has(JacksonInject.class)
                || member.annotation(JsonProperty.class)
                        .filter(property -> property.access() == JsonProperty.Access.WRITE_ONLY)
                        .isPresent()
                // Such fields are a compiler's or an ORM's.
                || member.name().contains("$");
    }

    /** Whether a member says that a member of its value is not to be written, as to break a ring of entities. */
    static boolean leavesOut(Member holder, Member inner) {
        return holder.annotation(JsonIgnoreProperties.class)
                        .filter(listed -> List.of(listed.value()).contains(inner.name()))
                        .isPresent()
                || holder.annotation(JsonIncludeProperties.class)
                        .filter(listed -> !List.of(listed.value()).contains(inner.name()))
                        .isPresent();
    }

    /** Whether it is written as one value, and not member by member. */
    public static boolean isOneValue(Class<?> type) {
        return Members.of(type).all().stream().anyMatch(member -> member.has(JsonValue.class));
    }
}
