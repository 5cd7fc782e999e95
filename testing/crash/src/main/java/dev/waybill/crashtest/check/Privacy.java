package dev.waybill.crashtest.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What became of people's values. Times are nanoseconds of a clock that all processes share, and each event and subject
 * of a tenant has that tenant and a slash in front.
 *
 * @param failovers the times in which commits may have been lost
 */
public record Privacy(List<Reading> readings, List<Erasure> erasures, List<Span> failovers) {

    /** Two times between which something happened. */
    public record Span(long from, long until) {

        boolean overlaps(Span other) {
            return from <= other.until && other.from <= until;
        }
    }

    /** What a reader got. */
    public enum Outcome {
        /** The envelope, which it did not try to open. */
        SEALED,
        VALUE,
        NULL,
        /** Another value, or a refusal. */
        BROKEN
    }

    /**
     * One look at one value of a committed event.
     *
     * @param madeAt a time before the value was sealed
     * @param span holds the moment of opening, however long the reader stood still before or after it
     */
    public record Reading(String reader, String event, String subject, long madeAt, Span span, Outcome outcome) {}

    /** A call to erase, and whether it returned and said that the keys were destroyed. */
    public record Erasure(String subject, Span span, boolean destroyed) {}

    /** A line counts only with its semicolon, since a kill can cut it short. */
    public static List<Reading> readingsIn(Path file) throws IOException {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.filter(line -> line.endsWith(";"))
                    .map(line -> line.split("[ ;]", -1))
                    .map(field -> new Reading(
                            field[0],
                            field[1],
                            field[2],
                            Long.parseLong(field[3]),
                            new Span(Long.parseLong(field[4]), Long.parseLong(field[5])),
                            Outcome.valueOf(field[6])))
                    .toList();
        }
    }
}
