package dev.waybill.internal.classes;

import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a codec that stands on Jackson 2 or 3 knows of a class, with its mapper's modules, mix-ins and naming. */
public interface Introspection {

    /** Empty unless the class is written property by property. */
    Optional<List<Property>> written(Class<?> type);

    /**
     * Empty unless the class is read property by property.
     *
     * @throws IOException if Jackson refuses the class
     */
    Optional<Reading> read(Class<?> type) throws IOException;

    /** The names that the codec was told to pass over. */
    Set<String> ignored(Class<?> type);

    /** Whether a value of this class is written with the name of its subtype. */
    boolean hasTypeId(Class<?> type);

    /** The subtypes that annotations, mix-ins and modules name. */
    List<Class<?>> subtypes(Class<?> type);

    /**
     * One member of a JSON object.
     *
     * @param name its name in JSON
     * @param member its name in Java
     * @param element the field, method or parameter through which its value passes
     * @param custom whether it names a deserialiser, a converter or a class of its own to be read with
     * @param annotations finds an annotation on any of its elements, or on their mix-ins
     */
    record Property(
            String name,
            String member,
            AnnotatedElement element,
            boolean custom,
            Function<Class<? extends Annotation>, @Nullable Annotation> annotations) {

        public <A extends Annotation> Optional<A> annotation(Class<A> type) {
            return Optional.ofNullable(type.cast(annotations.apply(type)));
        }
    }

    /**
     * How a class is read.
     *
     * @param type the class that results, also if a builder makes it
     * @param creatable whether Jackson has a way to make one
     * @param takesAnyName whether it keeps the members that it does not declare
     * @param omitsZero whether its zeros may have been left out when it was written
     */
    record Reading(
            Class<?> type,
            List<Property> properties,
            boolean creatable,
            boolean takesAnyName,
            boolean ignoresCase,
            boolean omitsZero) {

        /** For one place where the class is read with fewer properties. */
        public Reading only(Predicate<String> names) {
            List<Property> kept = properties.stream()
                    .filter(property -> names.test(property.name()))
                    .toList();
            return new Reading(type, kept, creatable, takesAnyName, ignoresCase, omitsZero);
        }
    }
}
