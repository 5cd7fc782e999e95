package dev.waybill.settings.listener;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.waybill.Event;
import dev.waybill.ExternalEvent;
import dev.waybill.Transaction;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a listener method takes.
 *
 * @param eventIndex which of its parameters is the event; any other is the transaction
 * @param bare whether it wants the payload without the event around it
 */
public record Signature(Class<?> payloadClass, boolean batch, boolean bare, int eventIndex, int parameters) {

    private static final Set<Class<?>> PLAIN =
            Set.of(Object.class, String.class, Boolean.class, Number.class, List.class, Map.class);

    public static Signature of(ListenerMethod listener) {
        Class<?>[] parameters = listener.method().getParameterTypes();
        int[] events = IntStream.range(0, parameters.length)
                .filter(i -> parameters[i] != Transaction.class)
                .toArray();
        if (events.length != 1) {
            throw listener.mistake("has " + events.length + " parameters for its event. Give it one: the payload, or "
                    + (listener.isExternal() ? "an ExternalEvent." : "an Event, or a List of either."));
        }
        JavaType type = resolve(
                listener.method().getGenericParameterTypes()[events[0]], listener.method(), listener.beanClass());
        boolean batch = type.getRawClass() == List.class;
        JavaType one = batch ? type.containedTypeOrUnknown(0) : type;
        boolean bare = !Event.class.isAssignableFrom(one.getRawClass());
        if (listener.isExternal() && (batch || parameters.length > 1)) {
            throw listener.mistake("takes a List or a Transaction, but an external listener gets one event at a time"
                    + " and has no transaction. Take only the event, or make it a @WaybillListener.");
        }
        if (!listener.isExternal() && one.getRawClass() == ExternalEvent.class) {
            throw listener.mistake("takes an ExternalEvent. Take an Event, or make it a @WaybillExternalListener.");
        }
        JavaType payload = bare ? one : one.findSuperType(Event.class).containedTypeOrUnknown(0);
        if (losesArguments(payload)) {
            throw listener.mistake(
                    "takes " + payload.toCanonical() + ". A payload is read by its class alone, so it would hold maps"
                            + " and plain values in place of its type arguments. Take a record that declares what it holds, or"
                            + " a subclass that names the arguments.");
        }
        return new Signature(payload.getRawClass(), batch, bare, events[0], parameters.length);
    }

    /** A parameter's type, with the arguments that the bean's class gives to the class which declares the method. */
    public static JavaType resolve(Type type, Method method, Class<?> beanClass) {
        TypeFactory types = TypeFactory.defaultInstance();
        JavaType declaring = types.constructType(beanClass).findSuperType(method.getDeclaringClass());
        return types.resolveMemberType(type, declaring.getBindings());
    }

    /** A bound, or a name in the JSON, tells the codec what an argument is. */
    private static boolean losesArguments(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (Stream.of(raw.getDeclaredFields()).anyMatch(field -> field.isAnnotationPresent(JsonTypeInfo.class))) {
            return false;
        }
        return IntStream.range(0, raw.getTypeParameters().length)
                .anyMatch(i -> raw.getTypeParameters()[i].getBounds()[0] == Object.class
                        && !isPlain(type.containedTypeOrUnknown(i)));
    }

    /** Whether it is what JSON is read as when nothing is known of it. */
    private static boolean isPlain(JavaType type) {
        return PLAIN.contains(type.getRawClass())
                && type.getBindings().getTypeParameters().stream().allMatch(Signature::isPlain);
    }

    /** Unless the method takes a batch, there is one event. */
    Object[] arguments(List<? extends Event<?>> events, @Nullable Transaction tx) {
        List<?> given = bare ? events.stream().map(Event::payload).toList() : events;
        Object[] arguments = new Object[parameters];
        Arrays.fill(arguments, tx);
        arguments[eventIndex] = batch ? given : given.get(0);
        return arguments;
    }
}
