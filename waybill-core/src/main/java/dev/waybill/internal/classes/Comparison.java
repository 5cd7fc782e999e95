package dev.waybill.internal.classes;

import dev.waybill.spi.Introspection;
import dev.waybill.spi.Introspection.Property;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a payload with what a codec reads back of it. It goes field by field, since many classes have no {@code
 * equals}, or one that looks only at an id. The kind of a collection or of a number does not count.
 */
public final class Comparison {

    /** A JSON tree is its own text, and a proxy's fields are not those of what it stands for. */
    private static final Pattern OPAQUE = Pattern.compile(
            "(com\\.fasterxml|tools)\\.jackson\\.databind\\.node\\..*|.*(\\$HibernateProxy|\\$\\$SpringCGLIB).*");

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
     * @param unwritten its fields that the codec does not write, and that nothing says should be left behind
     */
    private record Plan(boolean opaque, boolean bean, List<Member> written, List<Member> unwritten) {}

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

    private Plan plan(Class<?> type) {
        if (OPAQUE.matcher(type.getName()).matches()) {
            return new Plan(true, false, List.of(), List.of());
        }
        Optional<List<Property>> properties = codec.flatMap(known -> known.written(type));
        List<Member> written = properties.orElse(List.of()).stream()
                .flatMap(property -> Properties.memberWrittenAs(property, type).stream())
                .toList();
        List<Member> ignored = codec.filter(known -> properties.isPresent()).stream()
                .flatMap(known -> known.ignored(type).stream())
                .flatMap(name -> Members.of(type).named(name).stream())
                .toList();
        Plan plan = new Plan(false, properties.isPresent(), new ArrayList<>(), new ArrayList<>());
        for (Member member : Members.of(type).all()) {
            if (!member.isDerived() && member.open()) {
                if (written.contains(member) && !member.isTransient()) {
                    plan.written().add(member);
                } else if (!ignored.contains(member) && !JacksonHints.isIgnored(member)) {
                    plan.unwritten().add(member);
                }
            }
        }
        return plan;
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

    private final class Walk {

        /** The objects that were compared or are being, so that a ring ends. */
        private final Set<Object> compared = Collections.newSetFromMap(new IdentityHashMap<>(4));

        @Nullable
        Difference values(@Nullable Object sent, @Nullable Object read) {
            if (sent == null) {
                return read == null
                                || isEmpty(read)
                                || plans.computeIfAbsent(read.getClass(), Comparison.this::plan)
                                        .opaque()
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
            } else if (sent instanceof Set<?> items && read instanceof Set<?> arrived) {
                return unordered(items, arrived);
            } else if (sent instanceof Collection<?> items && read instanceof Collection<?> arrived) {
                return ordered(items, arrived);
            } else if (sent instanceof Map<?, ?> entries && read instanceof Map<?, ?> arrived) {
                return entries(entries, arrived);
            } else if (sent instanceof Optional<?> optional && read instanceof Optional<?> arrived) {
                return values(optional.orElse(null), arrived.orElse(null));
            } else if (sent.getClass().isArray() && read.getClass().isArray()) {
                return Objects.deepEquals(sent, read) && !(sent instanceof Object[])
                        ? null
                        : ordered(items(sent), items(read));
            } else if (sent instanceof Date time && read instanceof Date arrived) {
                return instant(time).equals(instant(arrived))
                        ? null
                        : changed("would arrive as another time. Use Instant or LocalDate.");
            }
            return objects(sent, read);
        }

        private @Nullable Difference objects(Object sent, Object read) {
            Class<?> type = sent.getClass();
            Plan plan = plans.computeIfAbsent(type, Comparison.this::plan);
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
            if (!compared.add(sent)) {
                return null;
            }
            Difference difference = members(plan.written(), sent, read);
            // A class that calls the two equal may keep a cache in the others.
            if (difference == null && !plan.unwritten().isEmpty() && !sent.equals(read)) {
                difference = members(plan.unwritten(), sent, read);
            }
            if (difference != null) {
                // In a set, it may yet match another.
                compared.remove(sent);
            }
            return difference;
        }

        private @Nullable Difference members(List<Member> members, Object sent, Object read) {
            for (Member member : members) {
                Difference difference = values(member.valueIn(sent), member.valueIn(read));
                if (difference != null) {
                    return difference.under("." + member.name());
                }
            }
            return null;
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

        private @Nullable Difference unordered(Set<?> sent, Set<?> read) {
            return ordered(sent, inOrderOf(sent, read));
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
            Map<@Nullable Object, @Nullable Object> left = new HashMap<>();
            read.forEach(item -> left.put(item, item));
            List<@Nullable Object> matched = new ArrayList<>();
            for (Iterator<?> items = sent.iterator(); items.hasNext() && !left.isEmpty(); ) {
                Object item = items.next();
                Object match = item;
                if (!left.containsKey(item)) {
                    List<?> same = left.keySet().stream()
                            .filter(other -> values(item, other) == null)
                            .limit(1)
                            .toList();
                    if (same.isEmpty()) {
                        break;
                    }
                    match = same.get(0);
                }
                matched.add(left.remove(match));
            }
            matched.addAll(left.keySet());
            return matched;
        }

        private List<?> items(Object array) {
            return IntStream.range(0, Array.getLength(array))
                    .mapToObj(i -> Array.get(array, i))
                    .toList();
        }
    }
}
