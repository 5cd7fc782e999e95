package dev.waybill.internal.check;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Checks on arguments. Each returns its argument or throws an {@link IllegalArgumentException} that names it. */
public final class Arguments {

    public static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.999999Z");

    private Arguments() {}

    public static <T> T required(String what, @Nullable T value) {
        if (value == null) {
            throw new IllegalArgumentException("The " + what + " is null. Give a value.");
        }
        return value;
    }

    public static int between(String what, int value, int min, int max) {
        if (value < min || value > max) {
            throw outOfRange(what, value, min, max);
        }
        return value;
    }

    public static Duration between(String what, Duration value, Duration min, Duration max) {
        if (required(what, value).compareTo(min) < 0 || value.compareTo(max) > 0) {
            throw outOfRange(what, Text.of(value), Text.of(min), Text.of(max));
        }
        return value;
    }

    private static IllegalArgumentException outOfRange(String what, Object value, Object min, Object max) {
        return new IllegalArgumentException(what + " is " + value + ". Give a value from " + min + " to " + max + ".");
    }

    /** A time that every database can store. */
    public static Instant time(String what, Instant value) {
        if (required(what, value).isBefore(EARLIEST) || value.isAfter(LATEST)) {
            throw new IllegalArgumentException(
                    "The " + what + " " + value + " is out of range. Give one in the years 1 to 9999.");
        }
        return value;
    }
}
