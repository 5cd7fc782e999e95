package dev.waybill.cli;

import dev.waybill.cli.config.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** A time on the command line: one that is spelt out, or so long before now by the database's clock. */
public record When(@Nullable Instant time, Duration ago) {

    /** For the help of options that take one. */
    public static final String FORMS =
            "A TIME is a span back from now, such as 90m, or 2026-01-31T09:00Z. Without a zone it is UTC.";

    static When parse(String text) {
        try {
            if (!text.matches("\\d{4}-.*")) {
                return new When(null, Durations.parse(text));
            }
            String full = text.replace(' ', 'T') + (text.length() == 10 ? "T00:00" : "");
            boolean zoned = full.matches(".*T.*[Zz+-].*");
            return new When(OffsetDateTime.parse(zoned ? full : full + "Z").toInstant(), Duration.ZERO);
        } catch (IllegalArgumentException | DateTimeParseException e) {
            throw new TypeConversionException(FORMS);
        }
    }

    public Instant at(Instant now) {
        return time == null ? now.minus(ago) : time;
    }
}
