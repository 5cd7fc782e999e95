package dev.waybill.internal.fields;

import dev.waybill.Sensitive;
import dev.waybill.Subject;
import dev.waybill.internal.classes.JacksonHints;
import dev.waybill.internal.classes.Member;
import dev.waybill.internal.classes.Members;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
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
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Collects the {@link Sensitive} values that a payload object really holds. A subclass or a custom serialiser can put
 * one where the declared classes do not say.
 */
public final class MarkedValues {

    /** JSON is at most 200 deep, and a map takes two steps. */
    private static final int MAX_DEPTH = 400;

    private static final Pattern SHORT_NUMBER = Pattern.compile("[0-9.-]{1,5}");

    /** The fields of their proxies and beans lead to the database, and on to the whole application. */
    private static final Pattern FRAMEWORK =
            Pattern.compile("org\\.(hibernate|springframework|eclipse\\.persistence)\\..*");

    /**
     * A marked value, and the member that it is in.
     *
     * @param inKey whether it is part of a map's key, which is never sealed by itself
     */
    public record Marked(Member member, Object value, boolean inKey) {

        /** A codec may leave it out, and it tells nothing. */
        public boolean isDefault() {
            return member.isZero(value);
        }

        /** Whether a key is one of its texts, or holds one that is too long to be there by chance. */
        public boolean isQuotedBy(String key, PayloadCodec codec) {
            return !isDefault()
                    && !isShortNumber(key)
                    && textsOf(value, codec).stream()
                            .anyMatch(text -> text.length() < 6 ? key.equals(text) : key.contains(text));
        }
    }

    private record Reader(Member member, boolean marked, boolean subject, boolean mayHoldMarks) {}

    private static final ClassValue<List<Reader>> READERS = new ClassValue<>() {
        @Override
        protected List<Reader> computeValue(Class<?> type) {
            if (ClassFields.isLeaf(type) || FRAMEWORK.matcher(type.getName()).matches()) {
                return List.of();
            }
            return Members.of(type).all().stream()
                    .filter(member -> member.has(Sensitive.class) || member.has(Subject.class) || !member.isDerived())
                    .filter(member -> !JacksonHints.isIgnored(member) && member.open())
                    .map(member -> new Reader(
                            member,
                            member.has(Sensitive.class),
                            member.has(Subject.class),
                            mayHoldMarks(member.type())))
                    .toList();
        }
    };

    private final List<Marked> marked = new ArrayList<>();
    private final @Nullable List<Object> unmarked;
    private final @Nullable List<Object> subjects;
    private final Set<Object> passed = Collections.newSetFromMap(new IdentityHashMap<>(4));
    private final Set<Object> passedInKeys = Collections.newSetFromMap(new IdentityHashMap<>(0));

    private MarkedValues(@Nullable List<Object> unmarked, @Nullable List<Object> subjects) {
        this.unmarked = unmarked;
        this.subjects = subjects;
    }

    public static List<Marked> in(Object payload) {
        MarkedValues values = new MarkedValues(null, null);
        values.collect(payload, 0, false);
        return values.marked;
    }

    /** The texts, numbers, times and so on that no mark covers. */
    public static List<Object> unmarkedIn(Object payload) {
        List<Object> unmarked = new ArrayList<>();
        new MarkedValues(unmarked, null).collect(payload, 0, false);
        return unmarked;
    }

    /** The values that are marked {@link Subject}. */
    public static List<Object> subjectsIn(Object payload) {
        List<Object> subjects = new ArrayList<>();
        new MarkedValues(null, subjects).collect(payload, 0, false);
        return subjects;
    }

    /** Short numbers are equal by chance. */
    public static boolean isShortNumber(String text) {
        return SHORT_NUMBER.matcher(text).matches();
    }

    /** The texts and numbers in what the codec writes for a value. */
    public static List<String> textsOf(Object value, PayloadCodec codec) {
        try {
            return value instanceof String text ? List.of(text) : JsonWalk.scalars(codec.encode(value));
        } catch (IOException | ClassCastException onlyItsOwnerCanWriteIt) {
            return List.of(value.toString());
        }
    }

    private static boolean mayHoldMarks(Class<?> type) {
        if (type.isArray()) {
            return !type.componentType().isPrimitive();
        }
        return type == Optional.class
                || !ClassFields.isLeaf(type)
                || !(Modifier.isFinal(type.getModifiers()) || Number.class.isAssignableFrom(type));
    }

    /** Null unless it is a container. An ORM's collection is none, because asking it could start a query. */
    private static @Nullable Iterable<?> contentOf(Object value) {
        String name = value.getClass().getName();
        if (name.startsWith("org.hibernate.") || name.startsWith("org.eclipse.persistence.")) {
            return null;
        } else if (value instanceof Collection<?>
                || (value instanceof Iterable<?> && name.startsWith("org.springframework."))) {
            return (Iterable<?>) value;
        } else if (value instanceof Object[] items) {
            return Arrays.asList(items);
        } else if (value instanceof Map<?, ?> entries) {
            return entries.entrySet();
        } else if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        }
        return value instanceof AtomicReference<?> reference ? Collections.singletonList(reference.get()) : null;
    }

    private void collect(@Nullable Object value, int depth, boolean inKey) {
        if (value == null || depth > MAX_DEPTH) {
            return;
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            collect(entry.getKey(), depth + 1, true);
            collect(entry.getValue(), depth + 1, inKey);
            return;
        }
        Iterable<?> content = contentOf(value);
        List<Reader> readers = READERS.get(value.getClass());
        if (content == null && readers.isEmpty()) {
            if (unmarked != null) {
                unmarked.add(value);
            }
        } else if ((inKey ? passedInKeys : passed).add(value)) {
            if (content != null) {
                content.forEach(item -> collect(item, depth + 1, inKey));
            } else {
                readers.forEach(reader -> read(reader, value, depth, inKey));
            }
        }
    }

    private void read(Reader reader, Object owner, int depth, boolean inKey) {
        if (subjects != null && reader.subject()) {
            Optional.ofNullable(reader.member().valueIn(owner)).ifPresent(subjects::add);
        }
        if (reader.marked()) {
            Object value = reader.member().valueIn(owner);
            if (value != null && !value.equals(Optional.empty())) {
                marked.add(new Marked(reader.member(), value, inKey));
            }
            if (subjects != null) {
                collect(value, depth + 1, inKey);
            }
        } else if (!reader.member().isDerived() && (reader.mayHoldMarks() || unmarked != null)) {
            collect(reader.member().valueIn(owner), depth + 1, inKey);
        }
    }
}
