package dev.waybill.dashboard.internal.show;

import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Numbers and times for people. Times are in UTC, so that everyone on a call reads the same ones. */
public final class Formats {
    private static final DateTimeFormatter TIME = utc("uuuu-MM-dd HH:mm:ss 'UTC'");
    private static final DateTimeFormatter EXACT = utc("uuuu-MM-dd HH:mm:ss.SSS 'UTC'");
    private static final DateTimeFormatter CLOCK = utc("HH:mm:ss");

    private Formats() {}

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String estimate(long number, boolean exact) {
        return exact ? number(number) : "≈ " + compact((double) number);
    }

    public static String compact(double number) {
        NumberFormat format = NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
        format.setMaximumFractionDigits(number < 1 ? 2 : number >= 100 && number < 1000 ? 0 : 1);
        return format.format(number);
    }

    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String bytes(long bytes) {
        String[] units = {"KiB", "MiB", "GiB", "TiB"};
        int power = Math.min(units.length, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
        return power == 0
                ? count(bytes, "byte")
                : String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), units[power - 1]);
    }

    /** In its largest unit and the next. */
    public static String duration(Duration time) {
        if (time.toDays() > 0) {
            return two(time.toDays(), "d", time.toHoursPart(), "h");
        }
        if (time.toHours() > 0) {
            return two(time.toHours(), "h", time.toMinutesPart(), "min");
        }
        if (time.toMinutes() > 0) {
            return two(time.toMinutes(), "min", time.toSecondsPart(), "s");
        }
        return time.toMillis() >= 1000 ? time.toSeconds() + " s" : Math.max(0, time.toMillis()) + " ms";
    }

    public static String relative(Instant time, Instant now) {
        Duration distance = Duration.between(time, now).abs();
        if (distance.toSeconds() < 1) {
            return "just now";
        }
        String amount = duration(distance).replaceFirst("^(\\S+ \\S+).*", "$1");
        return time.isBefore(now) ? amount + " ago" : "in " + amount;
    }

    public static String time(Instant time) {
        return TIME.format(time);
    }

    public static String exact(Instant time) {
        return EXACT.format(time);
    }

    public static String clock(Instant time) {
        return CLOCK.format(time);
    }

    /** Why events may be missing. */
    public static String pruned(Instant until) {
        return "Events that reached the log up to " + time(until)
                + " have been pruned, unless a subscription still needs them.";
    }

    /** Why a set-aside message cannot be read here, and how it can. */
    public static String sealed(long message) {
        return "Its body is kept sealed, also in the download, because its type has sensitive fields, or cannot be read and so"
                + " may have. To read it, run: waybill set-aside show " + message + " --open --keyring FILE";
    }

    /** An error's first line. */
    public static String gist(String error) {
        return error.lines().findFirst().orElse("");
    }

    /** The name of the exception with which an error begins, without its package, or nothing. */
    public static String exception(String error) {
        String name = gist(error).replaceFirst("(?s): .*", "");
        return name.matches("[\\w$]+\\.[\\w$.]+") ? name.substring(name.lastIndexOf('.') + 1) : "";
    }

    /** An error's first line without that name. */
    public static String message(String error) {
        String line = gist(error);
        return exception(error).isEmpty() ? line : line.replaceFirst("^[\\w$.]+(: )?", "");
    }

    private static String two(long large, String unit, int small, String smallUnit) {
        return large + " " + unit + (small == 0 ? "" : " " + small + " " + smallUnit);
    }

    private static DateTimeFormatter utc(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
    }

    /** Such as " for the tenant acme", or nothing for the empty name. */
    public static String forTenant(String tenant) {
        return tenant.isEmpty() ? "" : " for the tenant " + tenant;
    }
}
