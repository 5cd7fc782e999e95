package dev.waybill.testkit;

import static java.util.Comparator.comparingInt;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Says why a payload is not the one that was expected. */
final class Differences {

    private Differences() {}

    /** A line about the candidate with the fewest differing fields, or nothing if there is none or they are hidden. */
    static String toNearest(Object expected, List<?> candidates) {
        List<Field> fields = fields(expected.getClass());
        if (fields.isEmpty() || !fields.stream().allMatch(Field::trySetAccessible)) {
            return "";
        }
        return candidates.stream()
                .map(candidate -> between(expected, candidate, fields))
                .min(comparingInt(List::size))
                .map(differences -> differences.isEmpty()
                        ? "\nOne has the same fields, and yet "
                                + expected.getClass().getSimpleName()
                                + ".equals() says no. Give the class an equals(), or assert with a condition."
                        : "\nIn the nearest, " + String.join("; ", differences) + ".")
                .orElse("");
    }

    private static List<String> between(Object expected, Object actual, List<Field> fields) {
        List<String> differences = new ArrayList<>();
        for (Field field : fields) {
            try {
                Object wanted = field.get(expected);
                Object found = field.get(actual);
                if (!Objects.deepEquals(wanted, found)) {
                    differences.add(field.getName() + " is " + Wording.value(found) + ", not " + Wording.value(wanted));
                }
            } catch (IllegalAccessException e) {
                throw new IllegalStateException("The field was made accessible.", e);
            }
        }
        return differences;
    }

    private static List<Field> fields(Class<?> payloadClass) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> type = payloadClass; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }
}
