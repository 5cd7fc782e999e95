package dev.waybill.spring.internal.listener;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.waybill.Event;
import dev.waybill.ExternalEvent;
import dev.waybill.Transaction;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * What a listener method takes.
 *
 * @param eventIndex which of its parameters is the event; any other is the transaction
 * @param bare whether it wants the payload without the event around it
 */
record Signature(Class<?> payloadClass, boolean batch, boolean bare, int eventIndex, int parameters) {

    private static final Set<Class<?>> PLAIN =
            Set.of(Object.class, String.class, Boolean.class, Number.class, List.class, Map.class);

    static Signature of(ListenerMethod listener) {
        Class<?>[] parameters = listener.method().getParameterTypes();
        int[] events = IntStream.range(0, parameters.length)
                .filter(i -> parameters[i] != Transaction.class)
                .toArray();
        if (events.length != 1) {
            throw listener.mistake("has " + events.length + " parameters for its event. Give it one: the payload, or "
                    + (listener.isExternal() ? "an ExternalEvent." : "an Event, or a List of either."));
        }
        ResolvableType type = ResolvableType.forMethodParameter(listener.method(), events[0], listener.beanClass());
        boolean batch = type.toClass() == List.class;
        ResolvableType one = batch ? type.getGeneric(0) : type;
        boolean bare = !Event.class.isAssignableFrom(one.toClass());
        if (listener.isExternal() && (batch || parameters.length > 1)) {
            throw listener.mistake("takes a List or a Transaction, but an external listener gets one event at a time"
                    + " and has no transaction. Take only the event, or make it a @WaybillListener.");
        }
        if (!listener.isExternal() && one.toClass() == ExternalEvent.class) {
            throw listener.mistake("takes an ExternalEvent. Take an Event, or make it a @WaybillExternalListener.");
        }
        ResolvableType payload = bare ? one : one.as(Event.class).getGeneric(0);
        if (losesArguments(payload)) {
            throw listener.mistake("takes " + payload + ". A payload is read by its class alone, so it would hold maps"
                    + " and plain values in place of its type arguments. Take a record that declares what it holds, or"
                    + " a subclass that names the arguments.");
        }
        return new Signature(payload.toClass(), batch, bare, events[0], parameters.length);
    }

    /** A bound, or a name in the JSON, tells the codec what an argument is. */
    private static boolean losesArguments(ResolvableType type) {
        Class<?> raw = type.toClass();
        if (Stream.of(raw.getDeclaredFields()).anyMatch(field -> field.isAnnotationPresent(JsonTypeInfo.class))) {
            return false;
        }
        return IntStream.range(0, raw.getTypeParameters().length)
                .anyMatch(
                        i -> raw.getTypeParameters()[i].getBounds()[0] == Object.class && !isPlain(type.getGeneric(i)));
    }

    /** Whether it is what JSON is read as when nothing is known of it. */
    private static boolean isPlain(ResolvableType type) {
        return PLAIN.contains(type.toClass()) && Stream.of(type.getGenerics()).allMatch(Signature::isPlain);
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
