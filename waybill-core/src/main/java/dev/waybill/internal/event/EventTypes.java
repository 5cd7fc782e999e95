package dev.waybill.internal.event;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.EventType;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.classes.Members;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The event type, its version and the key of each payload class, from the builder or else from its annotations. */
public final class EventTypes {

    private final Map<Class<?>, String> types;
    private final Map<Class<?>, Optional<Function<Object, ?>>> keys;

    private final Map<String, Integer> latestVersions;
    private final Map<Class<?>, Map<String, Class<?>>> members = new ConcurrentHashMap<>();

    private EventTypes(
            Map<Class<?>, String> types,
            Map<Class<?>, Optional<Function<Object, ?>>> keys,
            Map<String, Integer> versions) {
        this.types = new ConcurrentHashMap<>(types);
        this.keys = new ConcurrentHashMap<>(keys);
        this.latestVersions = new ConcurrentHashMap<>(versions);
    }

    public static EventTypes annotatedOnly() {
        return new EventTypes(Map.of(), Map.of(), Map.of());
    }

    /** An enum constant with a body has a class of its own. */
    public static Class<?> classOf(Object payload) {
        return payload instanceof Enum<?> constant ? constant.getDeclaringClass() : payload.getClass();
    }

    /** Whether it is a map, a list or a tree, which has no version of its own. */
    static boolean takesAnyShape(Class<?> payloadClass) {
        return payloadClass == Object.class
                || Map.class.isAssignableFrom(payloadClass)
                || Collection.class.isAssignableFrom(payloadClass)
                || Members.isJsonTree(payloadClass);
    }

    public EventTypes withVersion(String type, int version) {
        EventTypes more = new EventTypes(types, keys, latestVersions);
        more.latestVersions.merge(Names.eventType(type), TypeVersion.require(version), Math::max);
        return more;
    }

    public EventTypes with(String type, Class<?> payloadClass, @Nullable Function<Object, ?> key) {
        EventTypes more = new EventTypes(types, keys, latestVersions);
        String earlier = more.types.put(required("payload class", payloadClass), Names.eventType(type));
        if (earlier != null && !earlier.equals(type)) {
            throw new IllegalArgumentException(
                    payloadClass.getName() + " already has the event type " + earlier + ". Give a class one type.");
        }
        more.noteVersion(type, payloadClass);
        if (key != null) {
            more.keys.put(payloadClass, Optional.of(key));
        }
        return more;
    }

    /** Those that were named in code or have been asked for. */
    public Map<Class<?>, String> known() {
        return Map.copyOf(types);
    }

    /** Whether one of the {@link #known} classes is this one, or a supertype of it. */
    public boolean knowsSupertypeOf(Class<?> candidate) {
        return types.keySet().stream().anyMatch(known -> known.isAssignableFrom(candidate));
    }

    public String typeOf(Class<?> payloadClass) {
        return types.computeIfAbsent(payloadClass, unknown -> {
            EventType annotation = unknown.getAnnotation(EventType.class);
            if (annotation == null) {
                throw new IllegalArgumentException(unknown.getTypeName() + " has no event type. Mark it"
                        + " @EventType(\"module.thing.happened\"), or name its type with the builder's eventType().");
            }
            noteVersion(annotation.value(), unknown);
            return Names.eventType(annotation.value());
        });
    }

    /** The highest that this node has been told of. */
    public int latestVersionOf(String type) {
        return latestVersions.getOrDefault(type, 1);
    }

    /** The version of a type that a class is for. A class that does not say is for the latest. */
    public int versionOf(String type, Class<?> payloadClass) {
        return declaredVersion(type, payloadClass).orElseGet(() -> latestVersionOf(type));
    }

    OptionalInt declaredVersion(String type, Class<?> payloadClass) {
        EventType annotation = payloadClass.getAnnotation(EventType.class);
        return annotation != null && annotation.value().equals(type)
                ? OptionalInt.of(annotation.version())
                : OptionalInt.empty();
    }

    /** What a listener for this class wants: the pattern that it gives, or else the class's types. */
    public List<TypePattern> patternsFor(@Nullable TypePattern given, Class<?> payloadClass) {
        Set<String> wanted = new TreeSet<>(membersOf(payloadClass).keySet());
        if (given != null) {
            Optional.ofNullable(payloadClass.getAnnotation(EventType.class))
                    .ifPresent(own -> noteVersion(own.value(), payloadClass));
            return List.of(given);
        }
        List<Class<?>> untyped =
                leavesOf(payloadClass).filter(leaf -> !hasType(leaf)).toList();
        if (!hasType(payloadClass) && !untyped.isEmpty()) {
            throw new IllegalArgumentException(untyped.get(0).getName() + " has no event type, and a listener takes the"
                    + " sealed " + payloadClass.getName() + ". Mark each of its members @EventType.");
        }
        if (wanted.isEmpty() || hasType(payloadClass)) {
            wanted.add(typeOf(payloadClass));
        }
        return wanted.stream().map(TypePattern::parse).toList();
    }

    /** The class to read an event as, for a listener that takes this one. */
    Class<?> classFor(String type, Class<?> taken) {
        return membersOf(taken).getOrDefault(type, taken);
    }

    /** The classes that such a listener reads, by their types, or by the pattern if it is one for all. */
    public Map<String, Class<?>> classesFor(TypePattern pattern, Class<?> taken) {
        Map<String, Class<?>> classes = new TreeMap<>(membersOf(taken));
        classes.keySet().removeIf(type -> !pattern.matches(type));
        return classes.isEmpty() ? Map.of(pattern.text(), taken) : classes;
    }

    /** The members of a sealed class that have a type. Where several share one, only the codec can tell them apart. */
    private Map<String, Class<?>> membersOf(Class<?> payloadClass) {
        return members.computeIfAbsent(payloadClass, parent -> {
            Map<String, Class<?>> byType = new HashMap<>();
            leavesOf(parent)
                    .filter(this::hasType)
                    .distinct()
                    .forEach(member -> byType.merge(typeOf(member), member, (one, other) -> parent));
            return byType;
        });
    }

    /** The permitted classes that can have instances, at any depth. */
    private Stream<Class<?>> leavesOf(Class<?> parent) {
        return Members.permittedBy(parent).stream().flatMap(member -> {
            boolean counts = hasType(member)
                    || Members.permittedBy(member).isEmpty()
                    || !Modifier.isAbstract(member.getModifiers());
            return Stream.concat(counts ? Stream.of(member) : Stream.empty(), leavesOf(member));
        });
    }

    private boolean hasType(Class<?> payloadClass) {
        return types.containsKey(payloadClass) || payloadClass.isAnnotationPresent(EventType.class);
    }

    private void noteVersion(String type, Class<?> payloadClass) {
        declaredVersion(type, payloadClass)
                .ifPresent(version -> latestVersions.merge(type, TypeVersion.require(version), Math::max));
    }

    public @Nullable String keyOf(Object payload) {
        Function<Object, ?> reader =
                keys.computeIfAbsent(classOf(payload), KeyMember::readerFor).orElse(null);
        if (reader == null) {
            return null;
        }
        Object key = reader.apply(payload);
        if (key == null) {
            throw new IllegalArgumentException("The key of this "
                    + payload.getClass().getName() + " is null, so it could not be kept in order. Give it a key.");
        }
        return Names.identifier("key", asText(key));
    }

    /** Only what has one lasting spelling: another class's toString() can change between releases. */
    private static String asText(Object key) {
        if (key instanceof Enum<?> constant) {
            return constant.name();
        }
        if (key instanceof CharSequence
                || key instanceof UUID
                || key instanceof Long
                || key instanceof Integer
                || key instanceof Short
                || key instanceof BigInteger) {
            return key.toString();
        }
        throw new IllegalArgumentException("A key cannot be a " + key.getClass().getTypeName()
                + ". Give text, a whole number, a UUID or an enum, for example from a method marked @EventKey.");
    }
}
