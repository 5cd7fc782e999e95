package dev.waybill.internal.classes;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.waybill.internal.classes.Introspection.Property;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a codec's properties relate to a class's members. */
public final class Properties {

    private Properties() {}

    /** The member whose value is written as this property. */
    public static Optional<Member> memberWrittenAs(Property written, Class<?> type) {
        return Members.of(type).named(written.member());
    }

    /** The member that this property fills. A parameter may be known only by its name in JSON. */
    static Optional<Member> memberReadFrom(Property read, List<Property> written, Class<?> type) {
        return written.stream()
                .filter(property -> property.name().equals(read.name()))
                .findFirst()
                .flatMap(property -> memberWrittenAs(property, type))
                .or(() -> Members.of(type).named(read.member()));
    }

    /** The names and aliases in JSON that fill a member. */
    public static List<String> namesReadInto(Member member, Class<?> type, Introspection codec) {
        List<Property> written = codec.written(type).orElse(List.of());
        try {
            return codec.read(type).stream()
                    .flatMap(reading -> reading.properties().stream())
                    .filter(read -> memberReadFrom(read, written, type).equals(Optional.of(member)))
                    .flatMap(read -> Stream.concat(Stream.of(read.name()), aliases(read).stream()))
                    .toList();
        } catch (IOException | IllegalArgumentException onlyWritten) {
            return List.of();
        }
    }

    static List<String> aliases(Property property) {
        return property.annotation(JsonAlias.class)
                .map(alias -> List.of(alias.value()))
                .orElse(List.of());
    }

    static Optional<JsonUnwrapped> unwrapping(Property property) {
        return property.annotation(JsonUnwrapped.class).filter(JsonUnwrapped::enabled);
    }

    static Class<?> classOf(Property property) {
        AnnotatedElement element = property.element();
        if (element instanceof Field field) {
            return field.getType();
        }
        return element instanceof Method getter && getter.getParameterCount() == 0
                ? getter.getReturnType()
                : parameterOf(element).getType();
    }

    static AnnotatedType typeOf(Property read) {
        return read.element() instanceof Field field
                ? field.getAnnotatedType()
                : parameterOf(read.element()).getAnnotatedType();
    }

    private static Parameter parameterOf(AnnotatedElement element) {
        return element instanceof Method setter ? setter.getParameters()[0] : (Parameter) element;
    }
}
