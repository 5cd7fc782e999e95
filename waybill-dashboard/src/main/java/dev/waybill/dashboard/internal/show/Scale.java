package dev.waybill.dashboard.internal.show;

import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** A chart's vertical axis, from zero to a round number that has a round half. */
record Scale(long top, List<String> labels) {
    private static final long DAY = Duration.ofDays(1).toMillis();

    static Scale ofCounts(long most) {
        long top = round(most);
        return new Scale(top, List.of(Formats.compact((double) top), Formats.compact(top / 2.0), "0"));
    }

    static Scale ofMillis(long most) {
        long top = LongStream.of(1, 2, 4, 10, 30, 60, 120, 240, 600, 1200, 3600, 7200, 14_400, 43_200, 86_400)
                .map(seconds -> seconds * 1000)
                .filter(millis -> millis >= most)
                .findFirst()
                .orElse(round(most / DAY + 1) * DAY);
        return new Scale(
                top,
                List.of(Formats.duration(Duration.ofMillis(top)), Formats.duration(Duration.ofMillis(top / 2)), "0"));
    }

    /** In the picture, whose zero is at the top. */
    int y(long value) {
        return (int) Math.round(Chart.HEIGHT * (1 - (double) value / top));
    }

    private static long round(long most) {
        long unit = 1;
        while (unit * 10 < most) {
            unit *= 10;
        }
        long step = 2 * unit;
        return Math.max(1, (most + step - 1) / step) * step;
    }
}
