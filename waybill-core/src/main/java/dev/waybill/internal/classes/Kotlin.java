package dev.waybill.internal.classes;

import java.lang.annotation.Annotation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What only Kotlin's metadata says of a class. It asks kotlin-reflect, which comes with Jackson's Kotlin module, and
 * does so by name, so that the core does not depend on it. Without that library it knows nothing.
 */
final class Kotlin {

    /** A parameter of a constructor. */
    record Parameter(String name, boolean hasDefault, List<Annotation> annotations) {}

    private Kotlin() {}

    static boolean compiled(Class<?> type) {
        return Stream.of(type.getDeclaredAnnotations())
                .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
    }

    static boolean isKnown(Class<?> type) {
        try {
            return compiled(type) && load(type, "kotlin.reflect.full.KClasses") != null;
        } catch (ClassNotFoundException noLibrary) {
            return false;
        }
    }

    /** A class compiled for a JVM before 17 does not list them for Java. */
    static List<Class<?>> sealedSubclasses(Class<?> type) {
        return ofClass(type, "getSealedSubclasses")
                .<Class<?>>map(
                        sub -> (Class<?>) get(sub, "kotlin.jvm.internal.ClassBasedDeclarationContainer", "getJClass"))
                .toList();
    }

    static List<Parameter> parameters(Class<?> type) {
        return ofClass(type, "getConstructors")
                .flatMap(constructor -> all(constructor, "kotlin.reflect.KCallable", "getParameters"))
                .map(parameter -> new Parameter(
                        String.valueOf(get(parameter, "kotlin.reflect.KParameter", "getName")),
                        Boolean.TRUE.equals(get(parameter, "kotlin.reflect.KParameter", "isOptional")),
                        all(parameter, "kotlin.reflect.KAnnotatedElement", "getAnnotations")
                                .map(Annotation.class::cast)
                                .toList()))
                .toList();
    }

    /** The names of the properties whose type ends in a question mark. */
    static List<String> nullables(Class<?> type) {
        return ofClass(type, "getMembers")
                .filter(member -> Boolean.TRUE.equals(get(
                        Objects.requireNonNull(get(member, "kotlin.reflect.KCallable", "getReturnType")),
                        "kotlin.reflect.KType",
                        "isMarkedNullable")))
                .map(member -> String.valueOf(get(member, "kotlin.reflect.KCallable", "getName")))
                .toList();
    }

    /** The one instance of an {@code object} that has no state. */
    static Optional<Object> singleton(Class<?> type) {
        return Stream.of(type.getDeclaredFields())
                .filter(field -> field.getName().equals("INSTANCE") && field.getType() == type)
                .filter(field -> Modifier.isStatic(field.getModifiers()) && compiled(type) && field.trySetAccessible())
                .findFirst()
                .map(field -> Member.read(field, type));
    }

    private static Stream<?> ofClass(Class<?> type, String getter) {
        if (!isKnown(type)) {
            return Stream.empty();
        }
        try {
            Object kotlinClass = load(type, "kotlin.jvm.JvmClassMappingKt")
                    .getMethod("getKotlinClass", Class.class)
                    .invoke(null, type);
            return all(kotlinClass, "kotlin.reflect.KClass", getter);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("kotlin-reflect cannot describe " + type.getName() + ".", e);
        }
    }

    private static Stream<?> all(Object target, String owner, String getter) {
        return ((Collection<?>) Objects.requireNonNull(get(target, owner, getter))).stream();
    }

    private static @Nullable Object get(Object target, String owner, String getter) {
        try {
            return load(target.getClass(), owner).getMethod(getter).invoke(target);
        } catch (ReflectiveOperationException e) {
            Throwable cause = e instanceof InvocationTargetException thrown ? thrown.getCause() : e;
            throw new IllegalStateException("kotlin-reflect did not answer " + getter + ".", cause);
        }
    }

    private static Class<?> load(Class<?> beside, String name) throws ClassNotFoundException {
        return Class.forName(name, false, beside.getClassLoader());
    }
}
