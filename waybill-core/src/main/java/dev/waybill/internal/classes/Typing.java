package dev.waybill.internal.classes;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Jackson's annotations say of a value's subtypes, and of what goes around it to name them.
 *
 * @param property the member that names the subtype, if one does
 * @param listed whether only subtypes that were listed somewhere can be named, and not any class
 */
public record Typing(Wrapper wrapper, @Nullable String property, boolean listed, List<Class<?>> subtypes) {

    public static final Typing UNSAID = new Typing(Wrapper.UNSAID, null, false, List.of());

    /** For a value that is inside its wrapper already. */
    public static final Typing BARE = new Typing(Wrapper.NONE, null, false, List.of());

    private static final Set<JsonTypeInfo.Id> BY_LIST =
            Set.of(JsonTypeInfo.Id.NAME, JsonTypeInfo.Id.SIMPLE_NAME, JsonTypeInfo.Id.DEDUCTION);

    /** The value is the only member of an object, or the second item of an array. */
    public enum Wrapper {
        UNSAID,
        NONE,
        OBJECT,
        ARRAY
    }

    /** Finds annotations. */
    public interface Annotated {
        <A extends Annotation> Optional<A> annotation(Class<A> type);
    }

    /** What is on a member or a property. */
    public static Typing on(Annotated element) {
        return of(
                element.annotation(JsonTypeInfo.class).orElse(null),
                element.annotation(JsonSubTypes.class).orElse(null));
    }

    static String propertyOf(JsonTypeInfo info) {
        return info.property().isEmpty() ? String.valueOf(info.use().getDefaultPropertyName()) : info.property();
    }

    private static Typing of(@Nullable JsonTypeInfo info, @Nullable JsonSubTypes named) {
        return new Typing(
                info == null ? Wrapper.UNSAID : wrapperOf(info),
                info == null || info.use() == JsonTypeInfo.Id.NONE ? null : propertyOf(info),
                info != null && BY_LIST.contains(info.use()),
                named == null
                        ? List.of()
                        : Stream.of(named.value())
                                .<Class<?>>map(JsonSubTypes.Type::value)
                                .toList());
    }

    /** Adds what a class and all above it say. The nearest wrapper holds. */
    public Typing over(Class<?> type) {
        Typing own = of(type.getAnnotation(JsonTypeInfo.class), type.getAnnotation(JsonSubTypes.class));
        Typing all = new Typing(
                wrapper == Wrapper.UNSAID ? own.wrapper : wrapper,
                property == null ? own.property : property,
                property == null ? own.listed : listed,
                Stream.concat(subtypes.stream(), own.subtypes.stream())
                        .distinct()
                        .toList());
        for (Class<?> above : type.getInterfaces()) {
            all = all.over(above);
        }
        Class<?> parent = type.getSuperclass();
        return parent == null ? all : all.over(parent);
    }

    private static Wrapper wrapperOf(JsonTypeInfo info) {
        if (info.use() == JsonTypeInfo.Id.NONE) {
            return Wrapper.NONE;
        }
        return switch (info.include()) {
            case WRAPPER_OBJECT -> Wrapper.OBJECT;
            case WRAPPER_ARRAY -> Wrapper.ARRAY;
            default -> Wrapper.NONE;
        };
    }
}
