package dev.waybill.internal.fields;

import dev.waybill.Sensitive;
import dev.waybill.internal.event.JacksonHints;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Collects the {@link Sensitive} values that a payload object really holds. A subclass or a custom serialiser can put
 * one where the declared classes do not say.
 */
public final class MarkedValues {

    private static final int MAX_DEPTH = 200;

    /** Their proxies and lazy collections lead to the database, and on to the whole application. */
    private static final Pattern FRAMEWORK =
            Pattern.compile("org\\.(hibernate|springframework|eclipse\\.persistence)\\..*");

    private static final List<Class<?>> CONTAINERS =
            List.of(Collection.class, Object[].class, Map.class, Optional.class);

    /** A marked value, and the field that it is in. */
    public record Marked(Field field, Object value) {

        /** A codec may leave it out, and it tells nothing. */
        public boolean isDefault() {
            return field.getType().isPrimitive() && value.equals(Array.get(Array.newInstance(field.getType(), 1), 0));
        }
    }

    private record Reader(Field field, boolean marked) {}

    /** Most classes are not entered, since nothing in them is marked or can lead to a mark. */
    private record Walk(boolean enters, List<Reader> readers) {}

    private static final ClassValue<Walk> WALKS = new ClassValue<>() {
        @Override
        protected Walk computeValue(Class<?> given) {
            List<Reader> readers = new ArrayList<>();
            for (Class<?> type = given; type != null && !RecordFields.isPlatform(type); type = type.getSuperclass()) {
                for (Field field : RecordFields.fieldsOf(type)) {
                    boolean marked = RecordFields.markOf(field).isPresent();
                    if ((marked || mayHoldRecords(field.getType()))
                            && !JacksonHints.isIgnored(field)
                            && field.trySetAccessible()) {
                        readers.add(new Reader(field, marked));
                    }
                }
            }
            boolean leadsOn = !readers.isEmpty() || CONTAINERS.stream().anyMatch(type -> type.isAssignableFrom(given));
            return new Walk(leadsOn && !FRAMEWORK.matcher(given.getName()).matches(), readers);
        }
    };

    private final List<Marked> found = new ArrayList<>();
    private final Set<Object> passed = Collections.newSetFromMap(new IdentityHashMap<>(4));

    private MarkedValues() {}

    public static List<Marked> in(Object payload) {
        if (!WALKS.get(payload.getClass()).enters()) {
            return List.of();
        }
        MarkedValues values = new MarkedValues();
        values.collect(payload, 0);
        return values.found;
    }

    private static boolean mayHoldRecords(Class<?> type) {
        if (type.isArray()) {
            return !type.componentType().isPrimitive();
        }
        return type == Optional.class
                || !RecordFields.isPlatform(type)
                || !(Modifier.isFinal(type.getModifiers()) || Number.class.isAssignableFrom(type));
    }

    private void collect(@Nullable Object value, int depth) {
        if (value == null || depth > MAX_DEPTH || value instanceof String || value instanceof Number) {
            return;
        }
        Walk walk = WALKS.get(value.getClass());
        if (!walk.enters() || !passed.add(value)) {
            return;
        }
        if (value instanceof Collection<?> items) {
            items.forEach(item -> collect(item, depth + 1));
        } else if (value instanceof Object[] items) {
            collect(Arrays.asList(items), depth);
        } else if (value instanceof Map<?, ?> members) {
            collect(members.keySet(), depth);
            collect(members.values(), depth);
        } else if (value instanceof Optional<?> optional) {
            collect(optional.orElse(null), depth);
        } else {
            walk.readers().forEach(reader -> read(reader, value, depth));
        }
    }

    private void read(Reader reader, Object owner, int depth) {
        Object member;
        try {
            member = reader.field().get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        if (!reader.marked()) {
            collect(member, depth + 1);
        } else if (member != null && !member.equals(Optional.empty())) {
            found.add(new Marked(reader.field(), member));
        }
    }
}
