package dev.waybill.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** Checks on settings and names. Each throws {@link IllegalArgumentException}. */
final class Checks {

    static final int SHORT_STRING_BYTES = 255;

    private Checks() {}

    static <T> T required(String what, @Nullable T value) {
        if (value == null) {
            throw new IllegalArgumentException("The " + what + " is null.");
        }
        return value;
    }

    static int between(String what, long value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(
                    "The " + what + " is " + value + ". It must be from " + least + " to " + most + ".");
        }
        return (int) value;
    }

    static String shortString(String what, String value) {
        int bytes = required(what, value).getBytes(UTF_8).length;
        if (bytes > SHORT_STRING_BYTES) {
            throw new IllegalArgumentException("The " + what + " takes " + bytes + " bytes in UTF-8, and AMQP allows "
                    + SHORT_STRING_BYTES + ". Shorten it.");
        }
        return value;
    }
}
