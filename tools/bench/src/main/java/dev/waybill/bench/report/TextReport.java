package dev.waybill.bench.report;

import static dev.waybill.bench.report.Results.format;

import dev.waybill.bench.measure.Scale;
import dev.waybill.bench.measure.Unit;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The results as tables for a terminal. */
public final class TextReport {

    private TextReport() {}

    public static void print(Results results, PrintWriter out) {
        results.setup().forEach((name, value) -> out.println(name + ": " + value));
        results.settings().forEach((name, value) -> out.println(name + ": " + value));
        table(out, "lllrrrrrr", figures(results));
        table(out, "lrrrlll", targets(results));
    }

    private static List<List<String>> figures(Results results) {
        boolean scaled = results.figure("scale", Scale.BASELINE, Unit.SECONDS).isPresent();
        String reference = scaled ? "over floor or baseline" : "over floor";
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "measure", "contender", "", "median", "least", "most", reference, "trips/event", "WAL B/event"));
        for (Figure figure : results.figures()) {
            if (!figure.unit().equals(Unit.ROUND_TRIPS) && !figure.unit().equals(Unit.WAL)) {
                List<String> above = rows.get(rows.size() - 1);
                boolean again =
                        above.get(0).equals(figure.measure()) && above.get(1).equals(figure.contender());
                rows.add(List.of(
                        figure.measure(),
                        figure.contender(),
                        figure.unit(),
                        format(figure.median()),
                        format(figure.least()),
                        format(figure.most()),
                        overFloor(results, figure).map(Results::format).orElse(""),
                        again ? "" : cost(results, figure, Unit.ROUND_TRIPS),
                        again ? "" : cost(results, figure, Unit.WAL)));
            }
        }
        return rows;
    }

    /** Over the floor's median of the same measure, or the baseline's. */
    static Optional<Double> overFloor(Results results, Figure figure) {
        return Stream.of("floor", Scale.BASELINE)
                .filter(reference -> !reference.equals(figure.contender()))
                .flatMap(reference -> results.figure(figure.measure(), reference, figure.unit()).stream())
                .filter(reference -> reference.median() > 0)
                .map(reference -> new Ratio(figure, reference).value())
                .findFirst();
    }

    private static String cost(Results results, Figure figure, String unit) {
        return results.figure(figure.measure(), figure.contender(), unit)
                .map(cost -> format(cost.median()))
                .orElse("");
    }

    private static List<List<String>> targets(Results results) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("ratio", "of medians", "least", "most", "target", "", "against"));
        for (Target target : Target.ALL) {
            target.ratio().apply(results).ifPresent(ratio -> {
                DoubleSummaryStatistics byRound = ratio.byRound();
                rows.add(List.of(
                        target.name(),
                        format(ratio.value()),
                        format(byRound.getMin()),
                        format(byRound.getMax()),
                        target.wording(),
                        target.isMetBy(ratio) ? "met" : "MISSED",
                        ratio.against()));
            });
        }
        return rows;
    }

    /** @param sides l or r for each column */
    private static void table(PrintWriter out, String sides, List<List<String>> rows) {
        if (rows.size() == 1) {
            return;
        }
        int[] widths = IntStream.range(0, sides.length())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        out.println();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                line.append(sides.charAt(column) == 'l' ? cell + padding : padding + cell)
                        .append("  ");
            }
            out.println(line.toString().stripTrailing());
        }
    }
}
