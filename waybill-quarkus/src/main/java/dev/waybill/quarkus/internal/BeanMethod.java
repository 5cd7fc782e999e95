package dev.waybill.quarkus.internal;

import dev.waybill.quarkus.WaybillExternalListener;
import dev.waybill.quarkus.WaybillListener;
import dev.waybill.settings.listener.ListenerMethod;
import dev.waybill.settings.listener.Signature;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.enterprise.inject.Stereotype;
import jakarta.interceptor.InterceptorBinding;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A listener method of a CDI bean. The build checks it, and the start finds it again.
 *
 * @param method the override that runs, which may have inherited the annotation
 */
public record BeanMethod(String beanId, Class<?> beanClass, Method method, Annotation annotation)
        implements ListenerMethod {

    public static final List<Class<? extends Annotation>> ANNOTATIONS =
            List.of(WaybillListener.class, WaybillExternalListener.class);

    private static final Set<TxType> JOINING = Set.of(TxType.REQUIRED, TxType.MANDATORY, TxType.SUPPORTS);

    // By name, since an application need have none of them.
    private static final List<String> ASYNCHRONOUS = List.of(
            "org.eclipse.microprofile.faulttolerance.Asynchronous",
            "io.smallrye.faulttolerance.api.AsynchronousNonBlocking");
    private static final List<String> CATCHING = List.of(
            "org.eclipse.microprofile.faulttolerance.Retry",
            "org.eclipse.microprofile.faulttolerance.Fallback",
            "io.smallrye.faulttolerance.api.ApplyGuard",
            "io.smallrye.faulttolerance.api.ApplyFaultTolerance");
    private static final List<String> OTHER_CALLERS = List.of(
            Observes.class.getName(),
            ObservesAsync.class.getName(),
            "io.quarkus.vertx.ConsumeEvent",
            "org.eclipse.microprofile.reactive.messaging.Incoming");

    /** Sorted, because order decides between overlapping patterns, and reflection has none. */
    public static List<BeanMethod> allOf(String beanId, Class<?> beanClass) {
        List<Method> declared = typesOf(beanClass)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .filter(method -> !method.isSynthetic())
                .toList();
        Map<List<?>, BeanMethod> found = new LinkedHashMap<>();
        for (Method method : declared) {
            for (Class<? extends Annotation> type : ANNOTATIONS) {
                if (method.isAnnotationPresent(type)) {
                    Method runs = declared.stream()
                            .filter(other -> overrides(other, method, beanClass))
                            .findFirst()
                            .orElse(method);
                    found.putIfAbsent(
                            List.of(runs, type), new BeanMethod(beanId, beanClass, runs, method.getAnnotation(type)));
                }
            }
        }
        return found.values().stream()
                .sorted(Comparator.comparing((BeanMethod it) -> it.method.getName())
                        .thenComparing(it -> it.method.toString()))
                .toList();
    }

    /** The classes from the nearest on, and then their interfaces. */
    private static Stream<Class<?>> typesOf(Class<?> beanClass) {
        List<Class<?>> classes = Stream.<Class<?>>iterate(beanClass, Objects::nonNull, Class::getSuperclass)
                .toList();
        return Stream.concat(
                classes.stream(),
                classes.stream()
                        .flatMap(type -> Stream.of(type.getInterfaces()))
                        .flatMap(BeanMethod::typesOf));
    }

    private static boolean overrides(Method other, Method method, Class<?> beanClass) {
        return isVirtual(method)
                && other.getName().equals(method.getName())
                && parameters(other, beanClass).equals(parameters(method, beanClass));
    }

    private static List<?> parameters(Method method, Class<?> beanClass) {
        return Stream.of(method.getGenericParameterTypes())
                .map(type -> Signature.resolve(type, method, beanClass).getRawClass())
                .toList();
    }

    private static boolean isVirtual(Method method) {
        return (method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0;
    }

    @Override
    public boolean isExternal() {
        return annotation instanceof WaybillExternalListener;
    }

    @Override
    public Map<String, Object> attributes() {
        return attributesOf(annotation);
    }

    private static Map<String, Object> attributesOf(Annotation annotation) {
        Map<String, Object> attributes = new HashMap<>();
        for (Method attribute : annotation.annotationType().getDeclaredMethods()) {
            try {
                Object value = attribute.invoke(annotation);
                attributes.put(attribute.getName(), value instanceof Annotation inner ? attributesOf(inner) : value);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("Could not read " + attribute + ".", e);
            }
        }
        return attributes;
    }

    @Override
    public void requireSound() {
        if (!isVirtual(method)) {
            throw mistake("is private or static, so it would not be called as a bean's method is. Make it neither.");
        }
        Set<Annotation> present = annotations();
        anyOf(present, ASYNCHRONOUS).ifPresent(name -> {
            throw mistake("is @" + name + ", so its event would count as done before it has run."
                    + " Remove that: listeners already run in the background.");
        });
        anyOf(present, OTHER_CALLERS).ifPresent(name -> {
            throw mistake("also has @" + name + ", so it would run twice. Remove that annotation.");
        });
        if (!isExternal()) {
            requireOneTransaction(present);
        }
    }

    private void requireOneTransaction(Set<Annotation> present) {
        anyOf(present, CATCHING).ifPresent(name -> {
            throw mistake(
                    "has @" + name + ", which catches a failure inside the listener's one transaction, so the work"
                            + " of a failed try would commit. Remove it, and give the listener retry = @WaybillRetry(...).");
        });
        TxType type = present.stream()
                .filter(Transactional.class::isInstance)
                .map(nearest -> ((Transactional) nearest).value())
                .findFirst()
                .orElse(TxType.REQUIRED);
        if (!JOINING.contains(type)) {
            throw mistake("is @Transactional(" + type + "), which leaves the listener's transaction, so its work could"
                    + " be applied twice. Remove that, or make it a @WaybillExternalListener.");
        }
    }

    /** The method's before the class's, each with what its stereotypes and interceptor bindings bring. */
    private Set<Annotation> annotations() {
        Set<Annotation> present = new LinkedHashSet<>();
        gather(method.getAnnotations(), present);
        gather(beanClass.getAnnotations(), present);
        Stream.of(method.getParameterAnnotations()).forEach(ofParameter -> gather(ofParameter, present));
        return present;
    }

    private static void gather(Annotation[] annotations, Set<Annotation> present) {
        for (Annotation added : Stream.of(annotations).filter(present::add).toList()) {
            Class<?> type = added.annotationType();
            if (type.isAnnotationPresent(Stereotype.class) || type.isAnnotationPresent(InterceptorBinding.class)) {
                gather(type.getAnnotations(), present);
            }
        }
    }

    private static Optional<String> anyOf(Set<Annotation> present, List<String> names) {
        return present.stream()
                .map(Annotation::annotationType)
                .filter(type -> names.contains(type.getName()))
                .map(Class::getSimpleName)
                .findFirst();
    }
}
