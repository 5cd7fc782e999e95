package dev.waybill.internal.classes;

import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One value of a class: a field, or a getter that has none.
 *
 * @param annotations those on the field, on its getter and setter, and on the constructors' parameters for it
 */
public record Member(
        Class<?> owner,
        String name,
        @Nullable Field field,
        @Nullable Method getter,
        List<Annotation> annotations) {

    public <A extends Annotation> Optional<A> annotation(Class<A> type) {
        return annotations.stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    public boolean has(Class<? extends Annotation> type) {
        return annotation(type).isPresent();
    }

    public Class<?> type() {
        return field != null ? field.getType() : Objects.requireNonNull(getter).getReturnType();
    }

    public Type genericType() {
        return field != null
                ? field.getGenericType()
                : Objects.requireNonNull(getter).getGenericReturnType();
    }

    /** Whether it has no field, so that its value is computed from others. */
    public boolean isDerived() {
        return field == null;
    }

    boolean isCachedHash() {
        return type() == int.class && name.matches("(?i)_?(cached)?hash(code)?");
    }

    boolean isTransient() {
        return field != null && Modifier.isTransient(field.getModifiers());
    }

    /** False if its module does not let Waybill in. Call it before {@link #valueIn}. */
    public boolean open() {
        return source().trySetAccessible();
    }

    public @Nullable Object valueIn(Object instance) {
        return read(source(), instance);
    }

    /** Whether it is a primitive, and this is the value that it has when nothing sets it. */
    public boolean isZero(@Nullable Object value) {
        return type().isPrimitive()
                && Array.get(Array.newInstance(type(), 1), 0).equals(value);
    }

    @Override
    public String toString() {
        return owner.getName() + "." + name;
    }

    public static @Nullable Object read(AccessibleObject source, Object instance) {
        try {
            return source instanceof Method method ? method.invoke(instance) : ((Field) source).get(instance);
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(source + " threw when it was asked for its value.", e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private AccessibleObject source() {
        return field != null ? field : Objects.requireNonNull(getter);
    }
}
