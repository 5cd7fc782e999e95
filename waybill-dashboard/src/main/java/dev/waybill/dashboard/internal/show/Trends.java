package dev.waybill.dashboard.internal.show;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** The charts of backlog and lag, with a line for each of some subscriptions. There is at least one sample. */
public record Trends(List<Sample> samples, List<String> names) {
    /** The style sheet has so many colours. */
    private static final int MOST_LINES = 6;

    private static final Duration LEAST_SPAN = Duration.ofSeconds(30);
    private static final int STRIPS = 40;

    /** For those that lagged most. */
    public static Trends of(List<Sample> samples) {
        Collection<String> all = samples.get(samples.size() - 1).levels().keySet();
        return new Trends(
                samples,
                all.stream()
                        .sorted()
                        .sorted(comparingLong(name -> -most(samples, name, Trends::lag)))
                        .limit(MOST_LINES)
                        .sorted()
                        .toList());
    }

    public Chart backlog() {
        return chart(Sample.Level::backlog, Scale::ofCounts, Formats::number);
    }

    public Chart lag() {
        return chart(Trends::lag, Scale::ofMillis, millis -> Formats.duration(Duration.ofMillis(millis)));
    }

    private Chart chart(ToLongFunction<Sample.Level> value, LongFunction<Scale> scales, LongFunction<String> format) {
        long most = names.stream()
                .mapToLong(name -> most(samples, name, value))
                .max()
                .orElse(0);
        Scale scale = scales.apply(most);
        List<Chart.Line> lines = names.stream()
                .map(name -> line(sample -> scale.y(value.applyAsLong(sample.of(name)))))
                .toList();
        List<Chart.Column> columns = new ArrayList<>();
        int width = Chart.WIDTH / STRIPS;
        for (Sample sample : samples) {
            int x = Math.min(STRIPS - 1, x(sample) / width) * width;
            if (columns.isEmpty() || columns.get(columns.size() - 1).x() != x) {
                String values = names.stream()
                        .map(name -> "\n" + name + ": " + format.apply(value.applyAsLong(sample.of(name))))
                        .collect(joining());
                columns.add(new Chart.Column(x, width, Chart.HEIGHT, Formats.time(sample.at()) + values));
            }
        }
        String excuse = samples.size() < 3 ? "It fills in while the dashboard is open" : "";
        return new Chart("At most " + format.apply(most), excuse, scale.labels(), from(), lines, columns);
    }

    /** It breaks where nobody looked, and does not guess. */
    private Chart.Line line(ToLongFunction<Sample> y) {
        StringBuilder path = new StringBuilder();
        StringBuilder area = new StringBuilder();
        String point = "";
        for (int i = 0; i < samples.size(); i++) {
            int x = x(samples.get(i));
            point = x + " " + y.applyAsLong(samples.get(i));
            boolean begins = i == 0 || apart(i - 1);
            path.append(begins ? "M" + point : "").append('L').append(point);
            area.append(begins ? "M" + x + " " + Chart.HEIGHT : "").append('L').append(point);
            area.append(i == samples.size() - 1 || apart(i) ? "V" + Chart.HEIGHT + "Z" : "");
        }
        return new Chart.Line(path.toString(), area.toString(), "M" + point + "h0");
    }

    private boolean apart(int index) {
        return samples.get(index)
                .at()
                .plus(LEAST_SPAN)
                .isBefore(samples.get(index + 1).at());
    }

    private int x(Sample sample) {
        return (int) (Chart.WIDTH
                * Duration.between(from(), sample.at()).toMillis()
                / Duration.between(from(), until()).toMillis());
    }

    private Instant from() {
        Instant first = samples.get(0).at();
        Instant latest = until().minus(LEAST_SPAN);
        return first.isBefore(latest) ? first : latest;
    }

    private Instant until() {
        return samples.get(samples.size() - 1).at();
    }

    private static long most(List<Sample> samples, String name, ToLongFunction<Sample.Level> value) {
        return samples.stream()
                .map(sample -> sample.of(name))
                .mapToLong(value)
                .max()
                .orElse(0);
    }

    private static long lag(Sample.Level level) {
        return Math.max(0, level.lag().toMillis());
    }
}
