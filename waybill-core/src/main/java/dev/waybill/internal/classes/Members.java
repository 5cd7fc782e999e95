package dev.waybill.internal.classes;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.waybill.EventKey;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import dev.waybill.Subject;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The members of a class and of all above it. Java, Kotlin and Lombok each leave an annotation in another place, so
 * this gathers what belongs to one value.
 */
public final class Members {

    private static final Pattern GETTER = Pattern.compile("(get|is)\\p{Lu}.*");
    private static final Pattern ACCESSOR_PREFIX = Pattern.compile("^(get|is|set)(?=\\p{Lu})|-.*");
    private static final Pattern FIELD_PREFIX = Pattern.compile("^(is|m)(?=\\p{Lu})|_");

    private static final ClassValue<Members> OF = new ClassValue<>() {
        @Override
        protected Members computeValue(Class<?> type) {
            return new Members(type);
        }
    };

    private final List<Member> all = new ArrayList<>();

    private Members(Class<?> type) {
        List<Class<?>> owners = withSupertypes(type).distinct().toList();
        owners.forEach(this::addFields);
        owners.forEach(this::addMethods);
        owners.forEach(this::addParameters);
    }

    /** Throws a {@link SetupException} for a mark that belongs to no member. */
    public static Members of(Class<?> type) {
        return OF.get(type);
    }

    public static boolean isPlatform(Class<?> type) {
        return type.isPrimitive() || type.getName().startsWith("java.");
    }

    /** Of Jackson 2 or 3. */
    public static boolean isJsonTree(Class<?> type) {
        return type.getName().endsWith("Node") && type.getName().contains(".jackson.databind.");
    }

    /** The classes that may extend a sealed class of Java or Kotlin. Any other class has none. */
    public static List<Class<?>> permittedBy(Class<?> type) {
        if (type.isEnum()) {
            return List.of();
        }
        return type.isSealed() ? List.of(type.getPermittedSubclasses()) : Kotlin.sealedSubclasses(type);
    }

    public List<Member> all() {
        return all;
    }

    /** The name may be that of its accessors, as {@code paid} is for {@code isPaid}, and {@code etag} for {@code eTag}. */
    public Optional<Member> named(String name) {
        return all.stream()
                .filter(member -> member.name().equals(name))
                .findFirst()
                .or(() -> all.stream()
                        .filter(member -> stem(member.name()).equals(stem(name)))
                        .findFirst());
    }

    private static String stem(String name) {
        return FIELD_PREFIX.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    private static Stream<Class<?>> withSupertypes(@Nullable Class<?> type) {
        if (type == null || isPlatform(type)) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(type),
                Stream.concat(Stream.of(type.getSuperclass()), Stream.of(type.getInterfaces()))
                        .flatMap(Members::withSupertypes));
    }

    private void addFields(Class<?> owner) {
        for (Field field : owner.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                Member member = new Member(owner, field.getName(), field, null, annotationsOf(field));
                member.annotations().addAll(List.of(field.getAnnotatedType().getAnnotations()));
                all.add(member);
            }
        }
        for (RecordComponent component : owner.isRecord() ? owner.getRecordComponents() : new RecordComponent[0]) {
            named(component.getName()).orElseThrow().annotations().addAll(annotationsOf(component));
        }
    }

    private void addMethods(Class<?> owner) {
        Method[] methods = owner.getDeclaredMethods();
        // The JVM lists them in no fixed order, and a setter must find its getter.
        for (Method method : Stream.of(methods)
                .filter(method -> !Modifier.isStatic(method.getModifiers()) && !method.isSynthetic())
                .sorted(Comparator.comparing(Method::getParameterCount).thenComparing(Method::getName))
                .toList()) {
            List<Annotation> annotations = annotationsOf(method);
            String name = ACCESSOR_PREFIX.matcher(method.getName()).replaceAll("");
            name = name.isEmpty() ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
            if (method.getParameterCount() == 0 && method.getReturnType() != void.class) {
                addGetter(method, name, annotations);
            } else if (method.getParameterCount() == 1 && method.getName().startsWith("set")) {
                annotations.addAll(annotationsOf(method.getParameters()[0]));
                attach(name, annotations, method);
            } else if (hasMark(annotations)) {
                throw new SetupException(method + " is marked, and is no getter. Mark a method without parameters.");
            }
        }
    }

    private void addGetter(Method method, String name, List<Annotation> annotations) {
        Member known = named(name).orElse(null);
        if (known == null) {
            boolean visible = Modifier.isPublic(method.getModifiers())
                    && GETTER.matcher(method.getName()).matches();
            if (visible || !annotations.isEmpty()) {
                all.add(new Member(method.getDeclaringClass(), name, null, method, annotations));
            }
            return;
        }
        known.annotations().addAll(annotations);
        // A key is read from the method that is marked, which may compute it.
        if (known.getter() == null && method.isAnnotationPresent(EventKey.class)) {
            all.set(
                    all.indexOf(known),
                    new Member(known.owner(), known.name(), known.field(), method, known.annotations()));
        }
    }

    private void addParameters(Class<?> owner) {
        if (Kotlin.isKnown(owner)) {
            Kotlin.parameters(owner).forEach(each -> attach(each.name(), each.annotations(), owner.getName()));
            return;
        }
        Stream<Executable> factories = Stream.<Executable>of(owner.getDeclaredMethods())
                .filter(method -> Modifier.isStatic(method.getModifiers()));
        Stream.concat(Stream.of(owner.getDeclaredConstructors()), factories).forEach(creator -> {
            Parameter[] parameters = creator.getParameters();
            for (int i = 0; i < parameters.length; i++) {
                List<Annotation> annotations = annotationsOf(parameters[i]);
                if (hasMark(annotations)) {
                    attach(nameOf(parameters[i], i), annotations, creator);
                }
            }
        });
    }

    /** Empty if the compiler kept none, and nothing else says. */
    private String nameOf(Parameter parameter, int index) {
        if (parameter.isNamePresent()) {
            return parameter.getName();
        }
        JsonProperty property = parameter.getAnnotation(JsonProperty.class);
        if (property != null) {
            return all.stream()
                    .filter(member -> member.annotation(JsonProperty.class)
                            .filter(own -> own.value().equals(property.value()))
                            .isPresent())
                    .map(Member::name)
                    .findFirst()
                    .orElse(property.value());
        }
        // Lombok copies a field's annotations to its parameter, and keeps the fields' order.
        boolean copied = index < all.size()
                && all.get(index).annotations().containsAll(annotationsOf(parameter))
                && all.get(index).type() == parameter.getType();
        return copied ? all.get(index).name() : "";
    }

    private void attach(String name, List<Annotation> annotations, Object place) {
        Member member = named(name).orElse(null);
        if (member != null) {
            member.annotations().addAll(annotations);
        } else if (hasMark(annotations)) {
            throw new SetupException("A parameter of " + place + " is marked, and Waybill cannot tell which field it"
                    + " fills. Mark the field or its getter, or give the parameter the field's name and compile with"
                    + " -parameters. In Kotlin, add kotlin-reflect.");
        }
    }

    private static boolean hasMark(List<Annotation> annotations) {
        return annotations.stream()
                .anyMatch(each -> each instanceof Sensitive || each instanceof Subject || each instanceof EventKey);
    }

    private static List<Annotation> annotationsOf(AnnotatedElement element) {
        return new ArrayList<>(List.of(element.getAnnotations()));
    }
}
