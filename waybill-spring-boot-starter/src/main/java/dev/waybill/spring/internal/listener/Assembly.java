package dev.waybill.spring.internal.listener;

import static dev.waybill.spring.internal.listener.Values.duration;
import static dev.waybill.spring.internal.listener.Values.number;

import dev.waybill.BatchHandler;
import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
import dev.waybill.Handler;
import dev.waybill.Listener;
import dev.waybill.Retry;
import dev.waybill.Subscriber;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.springframework.util.ReflectionUtils;

/** Builds one listener from the methods that share its name. */
record Assembly(
        String name,
        List<ListenerMethod> methods,
        Options options,
        BiFunction<ListenerMethod, Method, BeanCall> calls) {

    private static final int GROUP_EVENTS = 500;
    private static final Duration GROUP_TIME = Duration.ofMillis(50);

    Subscriber<?> build() {
        ListenerMethod first = methods.get(0);
        for (ListenerMethod method : methods) {
            method.requireSound();
            if (method.isExternal() != first.isExternal()) {
                throw method.mistake("shares the name " + name + " with " + first
                        + ", and only one of them is external. Give each kind a name of its own.");
            }
        }
        try {
            return withCommonOptions(first.isExternal() ? external() : transactional());
        } catch (IllegalArgumentException e) {
            throw first.mistake("cannot be used. " + e.getMessage());
        }
    }

    private Listener transactional() {
        Listener listener = Listener.named(name);
        for (ListenerMethod method : methods) {
            Signature signature = Signature.of(method);
            route(listener, method, signature, signature.payloadClass());
        }
        options.ifGiven("lanes", text -> listener.lanes(number(text)));
        if (options.has("grouped") || options.has("maxEvents") || options.has("maxTime")) {
            listener.grouped(
                    options.get("maxEvents", Values::number, GROUP_EVENTS),
                    options.get("maxTime", Values::duration, GROUP_TIME));
        }
        return listener;
    }

    private <T> void route(Listener listener, ListenerMethod method, Signature signature, Class<T> payload) {
        BeanCall call = calls.apply(method, method.method());
        BatchHandler<T> all = (events, tx) -> call.invoke(signature.arguments(events, tx));
        Handler<T> each = (event, tx) -> all.handle(List.of(event), tx);
        List<String> types = options.entries(method, "types");
        if (signature.batch()) {
            forTypes(types, () -> listener.onBatch(payload, all), type -> listener.onBatch(type, payload, all));
        } else {
            forTypes(types, () -> listener.on(payload, each), type -> listener.on(type, payload, each));
        }
    }

    private ExternalListener external() {
        ExternalListener listener = ExternalListener.named(name);
        for (ListenerMethod method : methods) {
            Signature signature = Signature.of(method);
            route(listener, method, signature, signature.payloadClass());
        }
        options.ifGiven("concurrency", text -> listener.concurrency(number(text)));
        options.ifGiven("rateLimit", text -> limitRate(text, listener::rateLimit));
        options.ifGiven("totalConcurrency", text -> listener.totalConcurrency(number(text)));
        options.ifGiven("totalRateLimit", text -> limitRate(text, listener::totalRateLimit));
        options.ifGiven("tenantConcurrency", text -> listener.tenantConcurrency(number(text)));
        options.ifGiven("tenantRateLimit", text -> limitRate(text, listener::tenantRateLimit));
        options.ifGiven("expireAfter", text -> listener.expireAfter(duration(text)));
        options.ifGiven("maxOutage", text -> listener.maxOutage(duration(text)));
        options.ifGiven("lease", text -> listener.lease(duration(text)));
        options.ifGiven("withoutIncoming", yes -> listener.withoutIncoming());
        options.ifGiven("parkWhenUnsure", yes -> listener.parkWhenUnsure());
        options.ifGiven("askFirst", text -> listener.askFirst(lookup(options.origin("askFirst"), text)));
        return listener;
    }

    private <T> void route(ExternalListener listener, ListenerMethod method, Signature signature, Class<T> payload) {
        BeanCall call = calls.apply(method, method.method());
        ExternalListener.Call<T> each = event -> call.invoke(signature.arguments(List.of(event), null));
        forTypes(
                options.entries(method, "types"),
                () -> listener.on(payload, each),
                type -> listener.on(type, payload, each));
    }

    private static void forTypes(List<String> types, Runnable byClass, Consumer<String> byType) {
        if (types.isEmpty()) {
            byClass.run();
        }
        types.forEach(byType);
    }

    private Subscriber<?> withCommonOptions(Subscriber<?> listener) {
        options.ifGiven("startFrom", text -> listener.startFrom(Values.start(text)));
        options.ifGiven("unordered", yes -> listener.unordered());
        options.ifGiven("keepSealed", yes -> listener.keepSealed());
        options.ifGiven("timeout", text -> listener.timeout(duration(text)));
        methods.stream()
                .flatMap(method -> options.entries(method, "formerly").stream())
                .distinct()
                .forEach(listener::formerly);
        if (options.has("attempts") || options.has("firstDelay") || options.has("maxDelay")) {
            listener.retry(retry(listener instanceof ExternalListener ? Retry.DEFAULT_EXTERNAL : Retry.DEFAULT));
        }
        return listener;
    }

    /** A delay that is not given makes room for the one that is. */
    private Retry retry(Retry defaults) {
        Duration max = options.get("maxDelay", Values::duration, defaults.maxDelay());
        Duration first =
                options.get("firstDelay", Values::duration, Collections.min(List.of(defaults.firstDelay(), max)));
        return new Retry(
                options.get("attempts", Values::number, defaults.attempts()),
                first,
                options.has("maxDelay") ? max : Collections.max(List.of(first, max)));
    }

    private static void limitRate(String text, BiConsumer<Integer, Duration> limit) {
        String[] parts = text.split("\\s*/\\s*", -1);
        if (parts.length != 2) {
            throw new IllegalArgumentException("Give calls and a period, such as 50/1s.");
        }
        limit.accept(number(parts[0]), duration(parts[1]));
    }

    private ExternalListener.Lookup lookup(ListenerMethod origin, String methodName) {
        Method method = ReflectionUtils.findMethod(origin.beanClass(), methodName, ExternalEvent.class);
        if (method == null || method.getReturnType() != boolean.class) {
            throw new IllegalArgumentException(
                    "Give its class the method boolean " + methodName + "(ExternalEvent<?> event).");
        }
        BeanCall call = calls.apply(origin, method);
        return event -> Boolean.TRUE.equals(call.invoke(event));
    }
}
