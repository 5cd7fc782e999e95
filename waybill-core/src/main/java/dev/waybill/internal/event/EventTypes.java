package dev.waybill.internal.event;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.EventType;
import dev.waybill.internal.check.Names;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The event type and key of each payload class, from the builder or else from its annotations. */
public final class EventTypes {

    private final Map<Class<?>, String> types;
    private final Map<Class<?>, Optional<Function<Object, ?>>> keys;

    private EventTypes(Map<Class<?>, String> types, Map<Class<?>, Optional<Function<Object, ?>>> keys) {
        this.types = new ConcurrentHashMap<>(types);
        this.keys = new ConcurrentHashMap<>(keys);
    }

    public static EventTypes annotatedOnly() {
        return new EventTypes(new HashMap<>(), new HashMap<>());
    }

    public EventTypes with(String type, Class<?> payloadClass, @Nullable Function<Object, ?> key) {
        EventTypes more = new EventTypes(types, keys);
        String earlier = more.types.put(required("payload class", payloadClass), Names.eventType(type));
        if (earlier != null && !earlier.equals(type)) {
            throw new IllegalArgumentException(
                    payloadClass.getName() + " already has the event type " + earlier + ". Give a class one type.");
        }
        if (key != null) {
            more.keys.put(payloadClass, Optional.of(key));
        }
        return more;
    }

    /** Those that were named in code or have been asked for. */
    public Map<Class<?>, String> known() {
        return Map.copyOf(types);
    }

    public String typeOf(Class<?> payloadClass) {
        return types.computeIfAbsent(payloadClass, unknown -> {
            EventType annotation = unknown.getAnnotation(EventType.class);
            if (annotation == null) {
                throw new IllegalArgumentException(unknown.getTypeName() + " has no event type. Mark it"
                        + " @EventType(\"module.thing.happened\"), or name its type with the builder's eventType().");
            }
            return Names.eventType(annotation.value());
        });
    }

    @Nullable
    String keyOf(Object payload) {
        Function<Object, ?> reader =
                keys.computeIfAbsent(payload.getClass(), KeyMember::readerFor).orElse(null);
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
