package dev.waybill.internal.classes;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.waybill.internal.classes.Introspection.Property;
import dev.waybill.internal.classes.Introspection.Reading;
import java.io.IOException;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds out, without a value, whether a codec can read a class and all that it declares it holds. */
public final class Readability {

    private final Introspection codec;
    private final Set<List<Object>> seen = new HashSet<>();

    private Readability(Introspection codec) {
        this.codec = codec;
    }

    /** Why no value of the class could be read whole, with the mend. */
    public static Optional<String> problem(Class<?> type, Introspection codec) {
        return new Readability(codec).of(type, Typing.UNSAID, false);
    }

    private Optional<String> of(Class<?> type, Typing typing, boolean named) {
        boolean polymorphic = named || codec.hasTypeId(type);
        if (Members.isPlatform(type) || !seen.add(List.of(type, polymorphic))) {
            return Optional.empty();
        }
        Reading reading;
        try {
            reading = codec.read(type).orElse(null);
        } catch (IOException | IllegalArgumentException e) {
            return Optional.of("Jackson refuses " + type.getName() + ": "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
        if (reading == null) {
            return Optional.empty();
        }
        if (!reading.creatable() && !(polymorphic && !Modifier.isFinal(type.getModifiers()))) {
            return Optional.of(cannotCreate(type));
        }
        Stream<Class<?>> subtypes = polymorphic
                ? Stream.concat(Members.permittedBy(type).stream(), typing.over(type).subtypes().stream())
                        .filter(subtype -> subtype != type && type.isAssignableFrom(subtype))
                : Stream.empty();
        return unfilled(reading)
                .or(() -> first(reading.properties().stream().map(this::of)))
                .or(() -> first(subtypes.map(subtype -> of(subtype, Typing.UNSAID, true))));
    }

    private Optional<String> of(Property property) {
        if (property.custom()) {
            return Optional.empty();
        }
        boolean named = property.annotation(JsonTypeInfo.class).isPresent();
        return first(classesIn(Properties.typeOf(property).getType())
                .map(type -> of(type, Typing.on(property::annotation), named)));
    }

    /** A bean whose getter has another name than its field is written, and never filled. */
    private Optional<String> unfilled(Reading reading) {
        Class<?> type = reading.type();
        List<Property> written = codec.written(type).orElse(List.of());
        Set<String> accounted = new HashSet<>(codec.ignored(type));
        for (Property property : reading.properties()) {
            Member member = Properties.memberReadFrom(property, written, type).orElse(null);
            // A constructor or a setter of another name may fill any field.
            if (member == null || member.isDerived() || property.element() instanceof Parameter) {
                return Optional.empty();
            }
            accounted.addAll(List.of(member.name(), property.name()));
        }
        return written.stream()
                .filter(property -> !accounted.contains(property.name()) && !isFilledInPlace(property))
                .flatMap(property -> Properties.memberWrittenAs(property, type).stream()
                        .flatMap(member -> member.isDerived() ? Members.of(type).all().stream() : Stream.of(member))
                        .filter(member -> member.field() != null
                                && !Modifier.isFinal(member.field().getModifiers()))
                        .filter(member -> member.type() == Properties.classOf(property) && !member.isCachedHash())
                        .filter(member -> !accounted.contains(member.name()) && !JacksonHints.isIgnored(member))
                        .map(member -> type.getName() + " writes \"" + property.name() + "\" and does not read it, and"
                                + " nothing fills its field " + member.name() + ". Give it a setter, or put"
                                + " @JsonProperty(\"" + property.name() + "\") on the field. If the field is not meant"
                                + " to travel, make it transient."))
                .findFirst();
    }

    /** Jackson adds to the collection that a getter returns. */
    private static boolean isFilledInPlace(Property written) {
        Class<?> type = Properties.classOf(written);
        return Iterable.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    }

    private static String cannotCreate(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            return type.getName() + " is abstract, and nothing in the JSON says which subtype a value has. Add"
                    + " @JsonTypeInfo and @JsonSubTypes. If each subtype is an event of its own, seal it, and give"
                    + " each an @EventType.";
        }
        return type.getName() + " has no constructor that Jackson can call. "
                + (Kotlin.compiled(type)
                        ? "Add the dependency jackson-module-kotlin."
                        : "Make it a record, or add @JsonCreator, Lombok's @Jacksonized or a constructor without"
                                + " parameters.");
    }

    /** A map's keys are left out, since Jackson tries those when it is asked for their owner. */
    private static Stream<Class<?>> classesIn(Type type) {
        if (type instanceof Class<?> plain) {
            return plain.isArray() ? classesIn(plain.componentType()) : Stream.of(plain);
        }
        if (type instanceof ParameterizedType generic) {
            Class<?> raw = (Class<?>) generic.getRawType();
            // An argument of any other class may be a mere tag, as in Id<Customer>. Publishing tries those that are
            // not.
            if (raw == Class.class || !Members.isPlatform(raw)) {
                return Stream.of(raw);
            }
            Stream<Type> arguments =
                    Stream.of(generic.getActualTypeArguments()).skip(Map.class.isAssignableFrom(raw) ? 1 : 0);
            return arguments.flatMap(Readability::classesIn);
        }
        if (type instanceof GenericArrayType array) {
            return classesIn(array.getGenericComponentType());
        }
        return type instanceof WildcardType wildcard ? classesIn(wildcard.getUpperBounds()[0]) : Stream.empty();
    }

    private static Optional<String> first(Stream<Optional<String>> problems) {
        return problems.flatMap(Optional::stream).findFirst();
    }
}
