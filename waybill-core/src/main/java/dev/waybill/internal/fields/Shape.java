package dev.waybill.internal.fields;

import dev.waybill.internal.classes.Members;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class with its type arguments. */
record Shape(Class<?> raw, List<Shape> arguments) {

    private static final Shape UNKNOWN = of(Object.class);

    /** A generic class can hold itself with ever larger arguments. */
    private static final int MAX_ARGUMENT_DEPTH = 8;

    static Shape of(Class<?> raw) {
        return new Shape(raw, List.of());
    }

    /** A JSON tree is iterable too, and holds no objects of the application's. */
    boolean isSequence() {
        return raw.isArray() || (Iterable.class.isAssignableFrom(raw) && !Members.isJsonTree(raw));
    }

    boolean isMap() {
        return Map.class.isAssignableFrom(raw) || Map.Entry.class.isAssignableFrom(raw);
    }

    boolean isContainer() {
        return isSequence() || isMap() || raw == Optional.class || raw == AtomicReference.class;
    }

    /** What a container holds. */
    Shape content() {
        if (arguments.isEmpty()) {
            return raw.isArray() ? of(raw.componentType()) : UNKNOWN;
        }
        return arguments.get(arguments.size() - 1);
    }

    /** A type as it is written in this class, or in the one above it that is named. */
    Shape resolve(Type type, Class<?> writtenIn) {
        Shape owner = this;
        while (owner.raw != writtenIn && owner.raw != Object.class) {
            owner = owner.resolve(owner.raw.getGenericSuperclass());
        }
        return owner.resolve(type);
    }

    private Shape resolve(@Nullable Type type) {
        Shape shape = UNKNOWN;
        if (type instanceof Class<?> plain) {
            shape = of(plain);
        } else if (type instanceof ParameterizedType generic) {
            shape = new Shape(
                    (Class<?>) generic.getRawType(),
                    Stream.of(generic.getActualTypeArguments())
                            .map(this::resolve)
                            .toList());
        } else if (type instanceof GenericArrayType array) {
            shape = new Shape(Object[].class, List.of(resolve(array.getGenericComponentType())));
        } else if (type instanceof WildcardType wildcard) {
            shape = resolve(wildcard.getUpperBounds()[0]);
        } else if (type instanceof TypeVariable<?> variable) {
            int index = List.of(raw.getTypeParameters()).indexOf(variable);
            shape = index < 0 || index >= arguments.size() ? UNKNOWN : arguments.get(index);
        }
        return shape.depth() > MAX_ARGUMENT_DEPTH ? UNKNOWN : shape;
    }

    private int depth() {
        return 1 + arguments.stream().mapToInt(Shape::depth).max().orElse(0);
    }
}
