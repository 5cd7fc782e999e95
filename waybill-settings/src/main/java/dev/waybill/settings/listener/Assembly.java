package dev.waybill.settings.listener;

import dev.waybill.BatchHandler;
import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
import dev.waybill.Handler;
import dev.waybill.Listener;
import dev.waybill.Retry;
import dev.waybill.Subscriber;
import dev.waybill.WaybillBuilder;
import dev.waybill.settings.SubscriptionSettings;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds one listener from the methods that share its name. */
public final class Assembly<M extends ListenerMethod> {

    private static final int GROUP_EVENTS = 500;
    private static final Duration GROUP_TIME = Duration.ofMillis(50);

    private final String name;
    private final List<M> methods;
    private final Framework<M> framework;
    private final Options<M> options;

    private Assembly(String name, List<M> methods, Framework<M> framework) {
        this.name = name;
        this.methods = methods;
        this.framework = framework;
        this.options = new Options<>(methods, framework);
    }

    /** One listener for each name that the methods give. */
    public static <M extends ListenerMethod> void addTo(
            WaybillBuilder builder, List<M> methods, Framework<M> framework) {
        Map<String, List<M>> byName = new LinkedHashMap<>();
        for (M method : methods) {
            String name =
                    framework.resolve(method, String.valueOf(method.attributes().get("value")));
            byName.computeIfAbsent(name, first -> new ArrayList<>()).add(method);
        }
        byName.forEach((name, sharing) -> builder.listener(new Assembly<>(name, sharing, framework).build()));
    }

    /** Refuses what is wrong with a method whatever the properties are. */
    public static void check(ListenerMethod method) {
        if (method.method().getReturnType() != void.class) {
            throw method.mistake("returns a result, which nobody would read or wait for. Make it void.");
        }
        method.requireSound();
        Signature.of(method);
    }

    private Subscriber<?> build() {
        M first = methods.get(0);
        for (M method : methods) {
            check(method);
            if (method.isExternal() != first.isExternal()) {
                throw method.mistake("shares the name " + name + " with " + first.place()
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
        for (M method : methods) {
            Signature signature = Signature.of(method);
            route(listener, method, signature, signature.payloadClass());
        }
        options.ifGiven("lanes", text -> listener.lanes(number(text)));
        if (options.has("grouped") || options.has("maxEvents") || options.has("maxTime")) {
            listener.grouped(
                    options.get("maxEvents", Assembly::number, GROUP_EVENTS),
                    options.get("maxTime", framework::duration, GROUP_TIME));
        }
        return listener;
    }

    private <T> void route(Listener listener, M method, Signature signature, Class<T> payload) {
        Framework.Call call = framework.calls().apply(method, method.method());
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
        for (M method : methods) {
            Signature signature = Signature.of(method);
            route(listener, method, signature, signature.payloadClass());
        }
        options.ifGiven("concurrency", text -> listener.concurrency(number(text)));
        options.ifGiven("rateLimit", text -> limitRate(text, listener::rateLimit));
        options.ifGiven("totalConcurrency", text -> listener.totalConcurrency(number(text)));
        options.ifGiven("totalRateLimit", text -> limitRate(text, listener::totalRateLimit));
        options.ifGiven("tenantConcurrency", text -> listener.tenantConcurrency(number(text)));
        options.ifGiven("tenantRateLimit", text -> limitRate(text, listener::tenantRateLimit));
        options.ifGiven("expireAfter", text -> listener.expireAfter(framework.duration(text)));
        options.ifGiven("maxOutage", text -> listener.maxOutage(framework.duration(text)));
        options.ifGiven("lease", text -> listener.lease(framework.duration(text)));
        options.ifGiven("withoutIncoming", yes -> listener.withoutIncoming());
        options.ifGiven("parkWhenUnsure", yes -> listener.parkWhenUnsure());
        options.ifGiven("askFirst", text -> listener.askFirst(lookup(options.origin("askFirst"), text)));
        return listener;
    }

    private <T> void route(ExternalListener listener, M method, Signature signature, Class<T> payload) {
        Framework.Call call = framework.calls().apply(method, method.method());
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
        options.ifGiven("startFrom", text -> listener.startFrom(SubscriptionSettings.start(text)));
        options.ifGiven("unordered", yes -> listener.unordered());
        options.ifGiven("keepSealed", yes -> listener.keepSealed());
        options.ifGiven("timeout", text -> listener.timeout(framework.duration(text)));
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
        Duration max = options.get("maxDelay", framework::duration, defaults.maxDelay());
        Duration first =
                options.get("firstDelay", framework::duration, Collections.min(List.of(defaults.firstDelay(), max)));
        return new Retry(
                options.get("attempts", Assembly::number, defaults.attempts()),
                first,
                options.has("maxDelay") ? max : Collections.max(List.of(first, max)));
    }

    private void limitRate(String text, BiConsumer<Integer, Duration> limit) {
        String[] parts = text.split("\\s*/\\s*", -1);
        if (parts.length != 2) {
            throw new IllegalArgumentException("Give calls and a period, such as 50/1s.");
        }
        limit.accept(number(parts[0]), framework.duration(parts[1]));
    }

    private ExternalListener.Lookup lookup(M origin, String methodName) {
        Method method = findLookup(origin.beanClass(), methodName);
        if (method == null || method.getReturnType() != boolean.class) {
            throw new IllegalArgumentException(
                    "Give its class the method boolean " + methodName + "(ExternalEvent<?> event).");
        }
        Framework.Call call = framework.calls().apply(origin, method);
        return event -> Boolean.TRUE.equals(call.invoke(event));
    }

    /** The nearest declaration, or else an interface's. */
    private static @Nullable Method findLookup(Class<?> beanClass, String name) {
        Stream<Method> declared = Stream.<Class<?>>iterate(beanClass, Objects::nonNull, Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()));
        return Stream.concat(declared, Stream.of(beanClass.getMethods()))
                .filter(method -> method.getName().equals(name)
                        && List.of(method.getParameterTypes()).equals(List.of(ExternalEvent.class)))
                .findFirst()
                .orElse(null);
    }

    private static int number(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("Give a whole number.", e);
        }
    }
}
