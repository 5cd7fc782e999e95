package dev.waybill.spring.internal.listener;

import dev.waybill.StartFrom;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.springframework.format.annotation.DurationFormat;
import org.springframework.format.datetime.standard.DurationFormatterUtils;

/** Reads the text of an annotation's options. */
final class Values {

    private Values() {}

    static String resolved(ListenerMethod method, String text, UnaryOperator<String> placeholders) {
        try {
            return placeholders.apply(text).strip();
        } catch (IllegalArgumentException e) {
            throw method.mistake("has \"" + text + "\", which cannot be resolved. Set the property, or give a default"
                    + " after a colon.");
        }
    }

    static int number(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("Give a whole number.", e);
        }
    }

    /** A bare number is refused, because Spring would take it for milliseconds. */
    static Duration duration(String text) {
        String advice = "Give a duration with its unit, such as 500ms, 30s, 1h30m or 7d.";
        if (!text.matches(".*\\p{Alpha}")) {
            throw new IllegalArgumentException(advice);
        }
        try {
            return DurationFormatterUtils.detectAndParse(text, DurationFormat.Unit.MILLIS);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(advice, e);
        }
    }

    static StartFrom start(String text) {
        try {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "beginning" -> StartFrom.beginning();
                case "now" -> StartFrom.now();
                default -> StartFrom.time(OffsetDateTime.parse(text).toInstant());
            };
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException("Give beginning, now, or a time such as 2030-01-31T00:00:00Z.", e);
        }
    }
}
