package dev.waybill.internal.classes;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Single values that Jackson 2 and 3 would both change in silence. */
public final class Scalars {

    public static final String LOSES_DIGITS = "the number would lose digits. Declare it as a BigDecimal";

    public static final String NULL_PRIMITIVE =
            "a primitive is null. Give it a default, as with @JsonProperty(defaultValue = \"0\"), or a type that can be null";

    /** Jackson refuses a number that is too large for the other classes. */
    private static final Set<Class<?>> LOSSY = Set.of(Double.class, Float.class, Byte.class, OptionalDouble.class);

    /** No double has more digits than this. */
    private static final int MAX_CHARACTERS = 1100;

    private static final DateTimeFormatter NANOS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSxxx").withZone(ZoneOffset.UTC);

    private Scalars() {}

    public static boolean needsCheck(Class<?> type) {
        return type.isPrimitive() || LOSSY.contains(type);
    }

    /** Whether a value can differ from the number that it was read from. */
    public static boolean mayLoseDigits(Class<?> type) {
        return LOSSY.contains(type) || type == double.class || type == float.class || type == byte.class;
    }

    /** Whether the value, written with as many digits as the text has, is that text's number. */
    public static boolean keepsDigits(String text, @Nullable Object read) {
        Object value = read instanceof OptionalDouble optional && optional.isPresent() ? optional.getAsDouble() : read;
        if (!(value instanceof Number number)) {
            return true;
        }
        if (text.length() > MAX_CHARACTERS) {
            return false;
        }
        if (!Double.isFinite(number.doubleValue())) {
            return text.chars().noneMatch(Character::isDigit);
        }
        try {
            BigDecimal given = new BigDecimal(text.strip()).stripTrailingZeros();
            MathContext digits = new MathContext(given.precision(), RoundingMode.HALF_EVEN);
            return given.compareTo(new BigDecimal(number.toString())) == 0
                    || given.compareTo(new BigDecimal(number.doubleValue()).round(digits)) == 0;
        } catch (NumberFormatException noDecimal) {
            return false;
        }
    }

    /** A primitive's value from the text of {@code @JsonProperty(defaultValue)}, which Jackson itself does not apply. */
    public static Object parse(Class<?> primitive, String text) {
        return switch (primitive.getName()) {
            case "long" -> Long.valueOf(text);
            case "int" -> Integer.valueOf(text);
            case "short" -> Short.valueOf(text);
            case "byte" -> Byte.valueOf(text);
            case "double" -> Double.valueOf(text);
            case "float" -> Float.valueOf(text);
            default -> {
                if (!text.matches(primitive == boolean.class ? "true|false" : ".")) {
                    throw new IllegalArgumentException("The default " + text + " is no " + primitive + ".");
                }
                yield primitive == boolean.class ? Boolean.valueOf(text) : (Object) text.charAt(0);
            }
        };
    }

    /** The text of a timestamp that is finer than the milliseconds which Jackson writes. */
    public static Optional<String> finerThanMillis(Timestamp time) {
        return time.getNanos() % 1_000_000 == 0 ? Optional.empty() : Optional.of(NANOS.format(time.toInstant()));
    }

    /** Empty unless the text is an ISO time with an offset. */
    public static Optional<Timestamp> timestamp(String text) {
        try {
            Instant time = OffsetDateTime.parse(text).toInstant();
            return Optional.of(Timestamp.from(time));
        } catch (DateTimeParseException anotherFormat) {
            return Optional.empty();
        }
    }
}
