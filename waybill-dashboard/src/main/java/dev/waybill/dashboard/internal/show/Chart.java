package dev.waybill.dashboard.internal.show;

import dev.waybill.Throughput;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A picture that the browser stretches to its box. The labels are outside it, so they keep their size.
 *
 * @param summary what it shows, for those who cannot see it
 * @param excuse why there is little to see, or empty
 */
public record Chart(
        String summary, String excuse, List<String> levels, Instant from, List<Line> lines, List<Column> columns) {
    public static final int WIDTH = 1200;
    public static final int HEIGHT = 400;

    /** SVG paths: the line, the same closed along the axis, and its last point. */
    public record Line(String path, String area, String end) {}

    /** A strip that explains itself under the pointer, with a bar if its top is above the axis. */
    public record Column(int x, int width, int top, String explanation) {}

    public static Chart of(Throughput throughput) {
        List<Long> counts = throughput.counts();
        long most = Collections.max(counts);
        Scale scale = Scale.ofCounts(most);
        int width = WIDTH / counts.size();
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < counts.size(); i++) {
            long count = counts.get(i);
            Instant start = throughput.start().plus(throughput.step().multipliedBy(i));
            // One event among thousands must still show.
            int top = count == 0 ? HEIGHT : Math.min(HEIGHT - 4, scale.y(count));
            columns.add(new Column(i * width, width, top, Formats.time(start) + "\n" + Formats.count(count, "event")));
        }
        String summary = "At most " + Formats.count(most, "event") + " in " + Formats.duration(throughput.step());
        return new Chart(
                summary,
                most == 0 ? "No events in this time" : "",
                scale.labels(),
                throughput.start(),
                List.of(),
                columns);
    }
}
