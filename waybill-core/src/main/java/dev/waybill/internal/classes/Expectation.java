package dev.waybill.internal.classes;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import dev.waybill.internal.classes.Introspection.Property;
import dev.waybill.internal.classes.Introspection.Reading;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields that a class expects of a JSON object.
 *
 * @param names each name that the class knows, with the index of its field, or -1 if it passes over that name
 * @param computed the getters without a field, by the names that they are written as
 */
record Expectation(List<Field> fields, Map<String, Integer> names, Map<String, Member> computed) {

    private static final Set<Class<?>> OPTIONALS =
            Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

    /**
     * One expected field.
     *
     * @param optional whether it is marked as one that may be absent. A default is no such mark: it would hide a rename.
     * @param hasValue whether an object that was read without it has a value for it that is no accident
     */
    record Field(String name, boolean optional, Predicate<Object> hasValue) {}

    static Expectation of(Reading reading, Introspection codec) throws IOException {
        Expectation all = new Expectation(
                new ArrayList<>(),
                reading.ignoresCase() ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new HashMap<>(),
                new HashMap<>());
        List<Property> written = codec.written(reading.type()).orElse(List.of());
        for (Property property : reading.properties()) {
            Member member =
                    Properties.memberReadFrom(property, written, reading.type()).orElse(null);
            var unwrapped = Properties.unwrapping(property).orElse(null);
            if (unwrapped != null) {
                Reading inner = codec.read(Properties.classOf(property)).orElse(null);
                if (inner != null) {
                    all.addUnwrapped(of(inner, codec), unwrapped.prefix(), unwrapped.suffix(), member);
                }
            } else if (property.annotation(JacksonInject.class).isEmpty()
                    && property.annotation(JsonBackReference.class).isEmpty()) {
                boolean writes = written.stream().anyMatch(other -> other.name().equals(property.name()));
                boolean secondWayIn =
                        !writes && !written.isEmpty() && member == null && property.element() instanceof Method;
                if (secondWayIn || isWriteOnly(property)) {
                    all.passOver(property.name());
                } else {
                    all.add(property, member, reading);
                }
            }
        }
        // What the class writes and does not read, such as a computed total, is not news to it.
        for (Property property : written) {
            Properties.memberWrittenAs(property, reading.type())
                    .filter(member -> member.isDerived() && member.open() && !all.names.containsKey(property.name()))
                    .ifPresent(member -> all.computed.put(property.name(), member));
            all.passOver(property.name());
        }
        codec.ignored(reading.type()).forEach(all::passOver);
        Optional.ofNullable(Typing.UNSAID.over(reading.type()).property()).ifPresent(all::passOver);
        return all;
    }

    /** Whether an object cannot compute this name's value, as when the getter only stands in for a renamed field. */
    boolean cannotCompute(String name, Object read) {
        Member getter = computed.get(name);
        try {
            return getter != null && getter.valueIn(read) == null;
        } catch (IllegalArgumentException threw) {
            return true;
        }
    }

    private static boolean isWriteOnly(Property property) {
        return property.annotation(JsonProperty.class)
                .filter(declared -> declared.access() == JsonProperty.Access.WRITE_ONLY)
                .isPresent();
    }

    private void add(Property property, @Nullable Member member, Reading reading) {
        names.put(property.name(), fields.size());
        Properties.aliases(property).forEach(alias -> names.putIfAbsent(alias, fields.size()));
        property.annotation(JsonTypeInfo.class).ifPresent(typed -> passOver(Typing.propertyOf(typed)));
        boolean primitive = Properties.classOf(property).isPrimitive();
        Predicate<Object> hasValue;
        if (!primitive || allowsZero(property, reading)) {
            hasValue = object -> true;
        } else if (member != null && member.open()) {
            // An initialiser or a constructor shows itself only by what it leaves.
            hasValue = object -> !member.isZero(member.valueIn(object));
        } else {
            hasValue = object -> false;
        }
        fields.add(new Field(property.name(), !primitive && isOptional(property, member, reading.type()), hasValue));
    }

    private void addUnwrapped(Expectation inner, String prefix, String suffix, @Nullable Member member) {
        int base = fields.size();
        inner.names.forEach((name, index) -> names.putIfAbsent(prefix + name + suffix, index < 0 ? -1 : base + index));
        for (Field field : inner.fields) {
            fields.add(new Field(prefix + field.name() + suffix, field.optional(), object -> {
                Object value = member != null && member.open() ? member.valueIn(object) : null;
                return value == null || field.hasValue().test(value);
            }));
        }
    }

    private void passOver(String name) {
        names.putIfAbsent(name, -1);
    }

    private static boolean isOptional(Property property, @Nullable Member member, Class<?> type) {
        Stream<Annotation> annotations = Stream.of(
                        List.of(property.element().getAnnotations()),
                        List.of(Properties.typeOf(property).getAnnotations()),
                        member == null ? List.<Annotation>of() : member.annotations())
                .flatMap(List::stream);
        return OPTIONALS.contains(Properties.classOf(property))
                || property.annotation(JsonInclude.class)
                        .filter(include -> include.value() != JsonInclude.Include.ALWAYS
                                && include.value() != JsonInclude.Include.USE_DEFAULTS)
                        .isPresent()
                || annotations.anyMatch(
                        each -> each.annotationType().getSimpleName().equals("Nullable"))
                || Kotlin.nullables(type).contains(member == null ? property.member() : member.name());
    }

    /** Whether the class says that zero or false will do. */
    private static boolean allowsZero(Property property, Reading reading) {
        return reading.omitsZero()
                || property.annotation(JsonInclude.class)
                        .filter(include -> include.value() == JsonInclude.Include.NON_DEFAULT)
                        .isPresent()
                || property.annotation(JsonSetter.class)
                        .filter(setter -> setter.nulls() == Nulls.AS_EMPTY)
                        .isPresent()
                || property.annotation(JsonProperty.class)
                        .filter(declared -> declared.defaultValue().matches("false|-?0+(\\.0*)?"))
                        .isPresent()
                || Kotlin.parameters(reading.type()).stream()
                        .anyMatch(each -> each.hasDefault() && each.name().equals(property.member()))
                || hasLombokDefault(reading.type(), property.member());
    }

    private static boolean hasLombokDefault(Class<?> type, String member) {
        return Stream.of(type.getDeclaredMethods()).map(Method::getName).anyMatch(("$default$" + member)::equals);
    }
}
