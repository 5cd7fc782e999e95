package dev.waybill.internal.event;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.stream.Stream;

/** What Jackson's annotations say of a value's subtypes, and of what goes around it to name them. */
public record Typing(Wrapper wrapper, List<Class<?>> subtypes) {

    public static final Typing UNSAID = new Typing(Wrapper.UNSAID, List.of());

    /** For a value that is inside its wrapper already. */
    public static final Typing BARE = new Typing(Wrapper.NONE, List.of());

    /** The value is the only member of an object, or the second item of an array. */
    public enum Wrapper {
        UNSAID,
        NONE,
        OBJECT,
        ARRAY
    }

    /** What is on a field or a class itself. */
    public static Typing on(AnnotatedElement element) {
        JsonTypeInfo info = element.getAnnotation(JsonTypeInfo.class);
        JsonSubTypes named = element.getAnnotation(JsonSubTypes.class);
        return new Typing(
                info == null ? Wrapper.UNSAID : wrapperOf(info),
                named == null
                        ? List.of()
                        : Stream.of(named.value())
                                .<Class<?>>map(JsonSubTypes.Type::value)
                                .toList());
    }

    /** Adds what a class and all above it say. The nearest wrapper holds. */
    public Typing over(Class<?> type) {
        Typing own = on(type);
        Typing all = new Typing(
                wrapper == Wrapper.UNSAID ? own.wrapper : wrapper,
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
