package dev.waybill.internal.classes;

import dev.waybill.internal.classes.Introspection.Property;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.temporal.Temporal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a payload with what a codec reads back of it. It goes field by field, since many classes have no {@code
 * equals}, or one that looks only at an id. The kind of a collection or of a number does not count.
 */
public final class Comparison {

    /** A proxy's fields are not those of what it stands for. */
    private static final Pattern PROXY = Pattern.compile(".*(\\$HibernateProxy|\\$\\$SpringCGLIB).*");

    /**
     * Where and how two values differ. It quotes neither.
     *
     * @param path the way from the payload, such as {@code .lines[].price}
     */
    public record Difference(String path, String what) {

        Difference under(String step) {
            return new Difference(step + path, what);
        }
    }

    /**
     * How a class is compared.
     *
     * @param bean whether the codec writes it property by property, and not in a way of its own
     * @param hashes whether it has a {@code hashCode} of its own
     * @param fields those that are meant to travel
     */
    private record Plan(boolean opaque, boolean bean, boolean hashes, List<Member> fields) {}

    private static final int FINGERPRINT_DEPTH = 3;

    private static final List<Object> EMPTY_OPTIONALS =
            List.of(Optional.empty(), OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty());

    private final Optional<Introspection> codec;
    private final Map<Class<?>, Plan> plans = new ConcurrentHashMap<>();

    public Comparison(Optional<Introspection> codec) {
        this.codec = codec;
    }

    public Optional<Difference> between(Object sent, @Nullable Object read) {
        return Optional.ofNullable(new Walk().values(sent, read));
    }

    private Plan planOf(Object value) {
        return plans.computeIfAbsent(value.getClass(), this::plan);
    }

    private Plan plan(Class<?> type) {
        if (Members.isJsonTree(type) || PROXY.matcher(type.getName()).matches()) {
            return new Plan(true, false, false, List.of());
        }
        Optional<List<Property>> properties = codec.flatMap(known -> known.written(type));
        List<Member> written = properties.orElse(List.of()).stream()
                .flatMap(property -> Properties.memberWrittenAs(property, type).stream())
                .toList();
        List<Member> ignored = codec.filter(known -> properties.isPresent()).stream()
                .flatMap(known -> known.ignored(type).stream())
                .flatMap(name -> Members.of(type).named(name).stream())
                .toList();
        List<Member> fields = Members.of(type).all().stream()
                .filter(member -> !member.isDerived() && !member.isTransient() && !isNoData(member) && member.open())
                .filter(member -> written.contains(member)
                        || !(ignored.contains(member) || JacksonHints.isIgnored(member) || member.isCachedHash()))
                .toList();
        boolean hashes = Stream.of(type.getMethods())
                .anyMatch(method -> method.getName().equals("hashCode") && method.getDeclaringClass() != Object.class);
        return new Plan(false, properties.isPresent(), hashes && !Members.isPlatform(type), fields);
    }

    private static Difference changed(String how) {
        return new Difference("", how);
    }

    private static boolean isEmpty(Object value) {
        return (value instanceof Collection<?> items && items.isEmpty())
                || (value instanceof Map<?, ?> entries && entries.isEmpty())
                || EMPTY_OPTIONALS.contains(value);
    }

    private static boolean isSameNumber(Number sent, Number read) {
        try {
            return new BigDecimal(sent.toString()).compareTo(new BigDecimal(read.toString())) == 0;
        } catch (NumberFormatException notFinite) {
            return false;
        }
    }

    @SuppressWarnings("JavaUtilDate") // java.sql.Date has no toInstant().
    private static Instant instant(Date date) {
        return date instanceof Timestamp fine ? fine.toInstant() : Instant.ofEpochMilli(date.getTime());
    }

    /** A framework's own bookkeeping, or a lock. */
    private static boolean isNoData(Member member) {
        return member.owner().getName().equals("org.springframework.context.ApplicationEvent")
                || (member.type() == Object.class && member.name().matches("(?i).*(lock|mutex)"));
    }

    private static @Nullable Collection<?> itemsOf(Object value) {
        if (value.getClass().isArray()) {
            return IntStream.range(0, Array.getLength(value))
                    .mapToObj(i -> Array.get(value, i))
                    .toList();
        } else if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        } else if (value instanceof AtomicReference<?> reference) {
            return Collections.singletonList(reference.get());
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return Arrays.asList(entry.getKey(), entry.getValue());
        }
        return value instanceof Collection<?> items ? items : null;
    }

    /** Two objects, by their identity. */
    private record Pair(Object sent, Object read) {

        @Override
        public boolean equals(Object other) {
            return other instanceof Pair pair && pair.sent == sent && pair.read == read;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(sent);
        }
    }

    private final class Walk {

        /** Those that were found the same, or are being compared, so that a ring ends. */
        private final Set<Pair> compared = new HashSet<>();

        /** The member that holds the value which is being compared. */
        private @Nullable Member holder;

        @Nullable
        Difference values(@Nullable Object sent, @Nullable Object read) {
            if (sent == null) {
                return read == null || isEmpty(read) || planOf(read).opaque()
                        ? null
                        : changed("is null, and would arrive with a value. Have the codec write its null.");
            }
            if (read == null) {
                return changed("would arrive as null. Have the codec write it and read it, as with @JsonProperty on"
                        + " its field. If it is not meant to travel, make it transient.");
            }
            if (sent instanceof String || sent instanceof Number || sent instanceof Enum<?>) {
                if (sent.equals(read)
                        || (sent instanceof Number one && read instanceof Number other && isSameNumber(one, other))) {
                    return null;
                }
            } else if (sent.getClass().isArray() && !(sent instanceof Object[]) && Objects.deepEquals(sent, read)) {
                return null;
            } else if (sent instanceof Map<?, ?> entries && read instanceof Map<?, ?> arrived) {
                return withOwnFields(entries(entries, arrived), sent, read);
            } else if (sent instanceof Set<?> items && read instanceof Set<?> arrived) {
                return withOwnFields(ordered(items, inOrderOf(items, arrived)), sent, read);
            } else if (sent instanceof Date time && read instanceof Date arrived) {
                return instant(time).equals(instant(arrived))
                        ? null
                        : changed("would arrive as another time. Use Instant or LocalDate.");
            }
            Collection<?> items = itemsOf(sent);
            Collection<?> arrived = itemsOf(read);
            return items == null || arrived == null
                    ? objects(sent, read)
                    : withOwnFields(ordered(items, arrived), sent, read);
        }

        /** A subclass of one of Java's collections is written as its items alone. */
        private @Nullable Difference withOwnFields(@Nullable Difference inItems, Object sent, Object read) {
            Class<?> base = sent.getClass().getSuperclass();
            boolean extended = sent.getClass() == read.getClass()
                    && base != Object.class
                    && Members.isPlatform(base)
                    && !Modifier.isAbstract(base.getModifiers());
            return inItems != null || !extended ? inItems : members(planOf(sent).fields(), sent, read);
        }

        private @Nullable Difference objects(Object sent, Object read) {
            Class<?> type = sent.getClass();
            Plan plan = planOf(sent);
            if (plan.opaque() || (!plan.bean() && sent.equals(read))) {
                return null;
            }
            if (type != read.getClass() && !(sent instanceof Enum<?> && read instanceof Enum<?>)) {
                return changed("is a " + type.getName() + ", and would arrive as a "
                        + read.getClass().getName()
                        + ". Declare it as its own class, and not as a supertype, Object or a type variable, or name"
                        + " its subtypes with @JsonTypeInfo.");
            }
            if (Members.isPlatform(type) || sent instanceof Enum<?>) {
                return !(sent instanceof Enum<?>) && sent.toString().equals(read.toString())
                        ? null
                        : changed("would arrive with another value. Give it a format that keeps all of it, and a"
                                + " field, setter or parameter that reads it.");
            }
            Pair pair = new Pair(sent, read);
            Difference difference = compared.add(pair) ? members(plan.fields(), sent, read) : null;
            if (difference != null) {
                compared.remove(pair);
            }
            return difference;
        }

        private @Nullable Difference members(List<Member> members, Object sent, Object read) {
            Member outer = holder;
            try {
                for (Member member : members) {
                    holder = member;
                    Difference difference = values(member.valueIn(sent), member.valueIn(read));
                    if (difference != null && (outer == null || !JacksonHints.leavesOut(outer, member))) {
                        return difference.under("." + member.name());
                    }
                }
                return null;
            } finally {
                holder = outer;
            }
        }

        private @Nullable Difference ordered(Collection<?> sent, Collection<?> read) {
            if (sent.size() != read.size()) {
                return changed("would arrive with another number of items.");
            }
            Iterator<?> arrived = read.iterator();
            for (Object item : sent) {
                Difference difference = values(item, arrived.next());
                if (difference != null) {
                    return difference.under("[]");
                }
            }
            return null;
        }

        private @Nullable Difference entries(Map<?, ?> sent, Map<?, ?> read) {
            List<?> keys = inOrderOf(sent.keySet(), read.keySet());
            if (ordered(sent.keySet(), keys) != null) {
                return changed("has keys that would arrive changed. Key it by text, a number, a UUID or an enum, or"
                        + " give the key's class @JsonValue and @JsonCreator.");
            }
            return ordered(sent.values(), keys.stream().map(read::get).toList());
        }

        /** Puts each item that was read in the place of the one that it matches. It stops at one that has no match. */
        private List<?> inOrderOf(Set<?> sent, Set<?> read) {
            Map<Integer, Deque<Optional<?>>> left = new HashMap<>();
            read.forEach(item -> left.computeIfAbsent(fingerprint(item, FINGERPRINT_DEPTH), first -> new ArrayDeque<>())
                    .add(Optional.ofNullable(item)));
            List<@Nullable Object> matched = new ArrayList<>();
            for (Object item : sent) {
                Iterator<Optional<?>> alike = left.getOrDefault(
                                fingerprint(item, FINGERPRINT_DEPTH), new ArrayDeque<>())
                        .iterator();
                int before = matched.size();
                while (matched.size() == before && alike.hasNext()) {
                    Object other = alike.next().orElse(null);
                    if (values(item, other) == null) {
                        matched.add(other);
                        alike.remove();
                    }
                }
                if (matched.size() == before) {
                    break;
                }
            }
            left.values().forEach(rest -> rest.forEach(item -> matched.add(item.orElse(null))));
            return matched;
        }

        /** The same for two values that do not differ, so that an item is tried against few others. */
        private int fingerprint(@Nullable Object value, int depth) {
            if (value instanceof Number number) {
                return Long.hashCode(number.longValue());
            }
            if (value instanceof String
                    || value instanceof UUID
                    || value instanceof Temporal
                    || value instanceof Enum<?>) {
                return value.hashCode();
            }
            if (value == null || depth == 0 || value instanceof Map<?, ?> || itemsOf(value) != null) {
                return 0;
            }
            if (!planOf(value).bean()) {
                // Its own equals() decides, and may pass over any field.
                return planOf(value).hashes() ? value.hashCode() : 0;
            }
            int sum = 0;
            for (Member member : planOf(value).fields()) {
                if (holder == null || !JacksonHints.leavesOut(holder, member)) {
                    Member outer = holder;
                    holder = member;
                    sum = 31 * sum + fingerprint(member.valueIn(value), depth - 1);
                    holder = outer;
                }
            }
            return sum;
        }
    }
}
