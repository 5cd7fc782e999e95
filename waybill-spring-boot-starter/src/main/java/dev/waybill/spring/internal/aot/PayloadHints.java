package dev.waybill.spring.internal.aot;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.core.ResolvableType;

/**
 * Spring's hints for binding are enough for Jackson. Waybill also reads every field and method, to find marks and to compare
 * a payload with what is read back, and follows a sealed class to its members.
 */
final class PayloadHints {

    private final ReflectionHints reflection;
    private final Set<Class<?>> added = new HashSet<>();

    PayloadHints(ReflectionHints reflection) {
        this.reflection = reflection;
    }

    /** Without the JDK's. */
    static Stream<Class<?>> withSupertypes(@Nullable Class<?> type) {
        if (type == null || type.isPrimitive() || type.getName().startsWith("java.")) {
            return Stream.empty();
        }
        Stream<Class<?>> above =
                Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()));
        return Stream.concat(Stream.of(type), above.flatMap(PayloadHints::withSupertypes));
    }

    void add(Class<?> payloadClass) {
        if (payloadClass.isArray()) {
            reflection.registerType(payloadClass);
            add(payloadClass.getComponentType());
        } else {
            withSupertypes(payloadClass).filter(added::add).forEach(this::register);
        }
    }

    private void register(Class<?> type) {
        new BindingReflectionHintsRegistrar().registerReflectionHints(reflection, type);
        reflection.registerType(
                type,
                MemberCategory.DECLARED_FIELDS,
                MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                MemberCategory.INVOKE_DECLARED_METHODS);
        addWithArguments(ResolvableType.forType(type.getGenericSuperclass()), new HashSet<>());
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                addWithArguments(ResolvableType.forField(field), new HashSet<>());
                addNamed(field.getAnnotation(JsonSubTypes.class));
            }
        }
        addNamed(type.getAnnotation(JsonSubTypes.class));
        if (type.isSealed()) {
            Stream.of(type.getPermittedSubclasses()).forEach(this::add);
        }
    }

    /** A type variable's bound can name that variable again. */
    private void addWithArguments(ResolvableType type, Set<Object> seen) {
        if (seen.add(type.getType())) {
            add(type.toClass());
            Stream.of(type.getGenerics()).forEach(argument -> addWithArguments(argument, seen));
        }
    }

    private void addNamed(@Nullable JsonSubTypes subtypes) {
        if (subtypes != null) {
            Stream.of(subtypes.value()).forEach(subtype -> add(subtype.value()));
        }
    }
}
