package dev.waybill.cli.config;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Durations such as {@code 500ms}, {@code 1h30m} and {@code 7d}: whole numbers, the largest unit first. */
public final class Durations {

    private record Unit(String suffix, long millis) {}

    private static final List<Unit> UNITS = List.of(
            new Unit("d", 86_400_000),
            new Unit("h", 3_600_000),
            new Unit("m", 60_000),
            new Unit("s", 1_000),
            new Unit("ms", 1));

    /** Ten digits of every unit together still fit in a long. */
    private static final Pattern PARTS = Pattern.compile(UNITS.stream()
            .map(unit -> "(?:([0-9]{1,10}) ?" + unit.suffix + " ?)?")
            .collect(Collectors.joining()));

    private Durations() {}

    public static Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        Matcher parts = PARTS.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            throw new IllegalArgumentException("Give a duration in whole numbers with units: 500ms, 1s, 1h30m or 7d.");
        }
        long millis = 0;
        for (int i = 0; i < UNITS.size(); i++) {
            String count = parts.group(i + 1);
            millis += count == null ? 0 : Long.parseLong(count) * UNITS.get(i).millis;
        }
        return Duration.ofMillis(millis);
    }
}
