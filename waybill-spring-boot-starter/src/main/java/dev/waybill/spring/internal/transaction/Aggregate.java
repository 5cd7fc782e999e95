package dev.waybill.spring.internal.transaction;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ReflectionUtils;

/** An entity that has Spring Data's {@code @DomainEvents}. The annotations go by name, since an application need not have them. */
final class Aggregate {

    private record Methods(Method events, @Nullable Method clear) {}

    private static final ClassValue<Optional<Methods>> METHODS = new ClassValue<>() {
        @Override
        protected Optional<Methods> computeValue(Class<?> type) {
            Method events = marked(type, "DomainEvents");
            return events == null
                    ? Optional.empty()
                    : Optional.of(new Methods(events, marked(type, "AfterDomainEventPublication")));
        }
    };

    private final Object entity;
    private final Methods methods;

    private Aggregate(Object entity, Methods methods) {
        this.entity = entity;
        this.methods = methods;
    }

    static Optional<Aggregate> of(Object entity) {
        return METHODS.get(entity.getClass()).map(methods -> new Aggregate(entity, methods));
    }

    List<Object> events() {
        Object given = ReflectionUtils.invokeMethod(methods.events(), entity);
        List<Object> events = new ArrayList<>();
        if (given instanceof Iterable<?> several) {
            several.forEach(events::add);
        } else if (given != null) {
            events.add(given);
        }
        return events;
    }

    void clearEvents() {
        if (methods.clear() != null) {
            ReflectionUtils.invokeMethod(methods.clear(), entity);
        }
    }

    private static @Nullable Method marked(Class<?> type, String annotation) {
        Method found = Arrays.stream(ReflectionUtils.getAllDeclaredMethods(type))
                .filter(method -> method.getParameterCount() == 0
                        && MergedAnnotations.from(method, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
                                .isPresent("org.springframework.data.domain." + annotation))
                .findFirst()
                .orElse(null);
        if (found != null) {
            ReflectionUtils.makeAccessible(found);
        }
        return found;
    }
}
