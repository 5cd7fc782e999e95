package dev.waybill.internal.fields;

import dev.waybill.Sensitive;
import dev.waybill.internal.classes.JacksonHints;
import dev.waybill.internal.classes.Member;
import dev.waybill.internal.classes.Members;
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

    /** A marked value, and the member that it is in. */
    public record Marked(Member member, Object value) {

        /** A codec may leave it out, and it tells nothing. */
        public boolean isDefault() {
            return member.isZero(value);
        }
    }

    private record Reader(Member member, boolean marked) {}

    /** Most classes are not entered, since nothing in them is marked or can lead to a mark. */
    private record Walk(boolean enters, List<Reader> readers) {}

    private static final ClassValue<Walk> WALKS = new ClassValue<>() {
        @Override
        protected Walk computeValue(Class<?> given) {
            if (FRAMEWORK.matcher(given.getName()).matches()) {
                return new Walk(false, List.of());
            }
            List<Reader> readers = new ArrayList<>();
            for (Member member : ClassFields.isLeaf(given)
                    ? List.<Member>of()
                    : Members.of(given).all()) {
                boolean marked = member.has(Sensitive.class);
                if ((marked || (!member.isDerived() && mayHoldRecords(member.type())))
                        && !JacksonHints.isIgnored(member)
                        && member.open()) {
                    readers.add(new Reader(member, marked));
                }
            }
            boolean leadsOn = !readers.isEmpty() || CONTAINERS.stream().anyMatch(type -> type.isAssignableFrom(given));
            return new Walk(leadsOn, readers);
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
                || !ClassFields.isLeaf(type)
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
        Object member = reader.member().valueIn(owner);
        if (!reader.marked()) {
            collect(member, depth + 1);
        } else if (member != null && !member.equals(Optional.empty())) {
            found.add(new Marked(reader.member(), member));
        }
    }
}
