package dev.waybill.internal.fields;

import dev.waybill.Sensitive;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the {@link Sensitive} values that a payload object really holds. A subclass or a custom serialiser can put
 * one where the declared classes do not say.
 */
public final class MarkedValues {

    private static final int MAX_DEPTH = 200;

    /** A marked value, and the component that it is in. */
    public record Marked(RecordComponent component, Object value) {}

    private record Reader(RecordComponent component, Method accessor, boolean marked) {}

    private static final ClassValue<List<Reader>> READERS = new ClassValue<>() {
        @Override
        protected List<Reader> computeValue(Class<?> type) {
            List<Reader> readers = new ArrayList<>();
            for (RecordComponent component : type.isRecord() ? type.getRecordComponents() : new RecordComponent[0]) {
                boolean marked = component.isAnnotationPresent(Sensitive.class);
                Method accessor = component.getAccessor();
                if ((marked || mayHoldRecords(component.getType()))
                        && !isIgnored(accessor)
                        && accessor.trySetAccessible()) {
                    readers.add(new Reader(component, accessor, marked));
                }
            }
            return readers;
        }
    };

    private MarkedValues() {}

    public static List<Marked> in(Object payload) {
        List<Marked> found = new ArrayList<>();
        collect(payload, 0, found);
        return found;
    }

    private static boolean mayHoldRecords(Class<?> type) {
        if (type.isArray()) {
            return !type.componentType().isPrimitive();
        }
        return type == Optional.class
                || !RecordFields.isPlatform(type)
                || !(Modifier.isFinal(type.getModifiers()) || Number.class.isAssignableFrom(type));
    }

    /** What is not written cannot leak, and may be a lazy collection or lead in a circle. */
    private static boolean isIgnored(Method accessor) {
        return Stream.of(accessor.getAnnotations())
                .anyMatch(annotation ->
                        annotation.annotationType().getSimpleName().matches("JsonIgnore|JsonBackReference"));
    }

    private static void collect(@Nullable Object value, int depth, List<Marked> found) {
        if (value == null || depth > MAX_DEPTH) {
            return;
        }
        if (value instanceof Collection<?> items) {
            items.forEach(item -> collect(item, depth + 1, found));
        } else if (value instanceof Object[] items) {
            collect(Arrays.asList(items), depth, found);
        } else if (value instanceof Map<?, ?> members) {
            collect(members.keySet(), depth, found);
            collect(members.values(), depth, found);
        } else if (value instanceof Optional<?> optional) {
            collect(optional.orElse(null), depth, found);
        } else {
            for (Reader reader : READERS.get(value.getClass())) {
                Object member = read(reader, value);
                if (!reader.marked()) {
                    collect(member, depth + 1, found);
                } else if (member != null && !member.equals(Optional.empty())) {
                    found.add(new Marked(reader.component(), member));
                }
            }
        }
    }

    private static @Nullable Object read(Reader reader, Object owner) {
        try {
            return reader.accessor().invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(reader.accessor() + " threw when the payload was read.", e);
        }
    }
}
