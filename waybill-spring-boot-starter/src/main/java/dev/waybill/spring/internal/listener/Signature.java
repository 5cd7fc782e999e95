package dev.waybill.spring.internal.listener;

import dev.waybill.Event;
import dev.waybill.ExternalEvent;
import dev.waybill.Transaction;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * What a listener method takes.
 *
 * @param eventIndex which of its parameters is the event; any other is the transaction
 * @param bare whether it wants the payload without the event around it
 */
record Signature(Class<?> payloadClass, boolean batch, boolean bare, int eventIndex, int parameters) {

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
        Class<?> payload = (bare ? one : one.as(Event.class).getGeneric(0)).toClass();
        return new Signature(payload, batch, bare, events[0], parameters.length);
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
