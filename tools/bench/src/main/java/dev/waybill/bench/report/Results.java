package dev.waybill.bench.report;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.measure.Measure;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** All that a benchmark has found, and under which conditions. */
public final class Results {

    private record Row(String measure, String contender) {}

    private final Map<String, String> setup = new LinkedHashMap<>();
    private final Map<Entrant, String> settings = new EnumMap<>(Entrant.class);
    private final Map<String, List<String>> threads = new LinkedHashMap<>();
    private final Map<Row, Map<String, List<Double>>> rows = new LinkedHashMap<>();
    private boolean onMySql;

    /** With about three digits that matter. */
    public static String format(double value) {
        return String.format(Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }

    public void setup(String name, String value) {
        setup.put(name, value);
    }

    /** Notes that the server is MySQL or MariaDB, which have a target of their own. */
    public void onMySql() {
        onMySql = true;
    }

    public void settings(Entrant entrant, String text) {
        settings.put(entrant, text);
    }

    public void threads(Entrant peer, String text) {
        threads.computeIfAbsent(peer.jvm(), jvm -> new ArrayList<>()).add(text);
    }

    /** Fixes the order of the rows, whatever that of the runs. */
    public void expect(Measure measure) {
        measure.trials().forEach(trial -> add(measure.name(), trial.contender(), Map.of()));
    }

    public void add(String measure, String contender, Map<String, Double> byUnit) {
        Map<String, List<Double>> row = rows.computeIfAbsent(new Row(measure, contender), key -> new LinkedHashMap<>());
        byUnit.forEach((unit, value) ->
                row.computeIfAbsent(unit, key -> new ArrayList<>()).add(value));
    }

    Map<String, String> setup() {
        return setup;
    }

    boolean isOnMySql() {
        return onMySql;
    }

    /** By contender. */
    Map<String, String> settings() {
        Map<String, String> all = new LinkedHashMap<>();
        settings.forEach((entrant, text) -> {
            List<String> tuned = threads.get(entrant.jvm());
            all.put(entrant.label(), tuned == null ? text : text + "; threads for " + String.join(", for ", tuned));
        });
        return all;
    }

    List<Figure> figures() {
        List<Figure> figures = new ArrayList<>();
        rows.forEach((row, byUnit) ->
                byUnit.forEach((unit, runs) -> figures.add(new Figure(row.measure(), row.contender(), unit, runs))));
        return figures;
    }

    Optional<Figure> figure(String measure, String contender, String unit) {
        return Optional.ofNullable(
                        rows.getOrDefault(new Row(measure, contender), Map.of()).get(unit))
                .map(runs -> new Figure(measure, contender, unit, runs));
    }
}
