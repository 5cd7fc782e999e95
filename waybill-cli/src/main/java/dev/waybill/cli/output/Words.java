package dev.waybill.cli.output;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Numbers and times as people read them. Times are in UTC, and in forms that the options take back. */
public final class Words {

    private static final long[] UNIT_SECONDS = {86_400, 3_600, 60, 1};
    private static final String UNITS = "dhms";

    private Words() {}

    public static String number(long number) {
        return Long.toString(number).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",");
    }

    /** Such as "1 event" and "2,000 events". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** Its largest unit and the next, such as 3h12m. */
    public static String duration(Duration duration) {
        long seconds = Math.max(0, duration.toSeconds());
        int unit = 0;
        while (unit < UNITS.length() - 1 && seconds < UNIT_SECONDS[unit]) {
            unit++;
        }
        long rest = unit + 1 < UNITS.length() ? seconds % UNIT_SECONDS[unit] / UNIT_SECONDS[unit + 1] : 0;
        return seconds / UNIT_SECONDS[unit]
                + UNITS.substring(unit, unit + 1)
                + (rest == 0 ? "" : rest + UNITS.substring(unit + 1, unit + 2));
    }

    public static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Such as "5m ago" and "in 20s". */
    public static String relative(Instant time, Instant now) {
        Duration since = Duration.between(time, now);
        return since.toSeconds() < -1 ? "in " + duration(since.negated()) : duration(since) + " ago";
    }

    public static String moment(Instant time, Instant now) {
        return time(time) + " (" + relative(time, now) + ")";
    }

    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return count(bytes, "byte");
        }
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        double amount = bytes / Math.pow(1024, power);
        return String.format(Locale.ROOT, amount < 10 ? "%.1f %ciB" : "%.0f %ciB", amount, "KMGTPE".charAt(power - 1));
    }

    /** An error's first line, without the package of its exception. */
    public static String gist(String error) {
        return error.lines().findFirst().orElse("").replaceFirst("^(?:[a-z]\\w*\\.)+(?=[A-Z])", "");
    }

    /** Why events may be missing. */
    public static String pruned(Instant until) {
        return "The log is pruned up to " + time(until) + ", so an older one may be gone.";
    }

    /** A constant as a word, such as "not wanted". */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
