package dev.waybill.bench;

import dev.waybill.bench.Measures.Measure;
import dev.waybill.cli.Cli;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs every measure in turn, round after round, so that a noisy moment hits them alike. */
@Command(
        name = "waybill bench",
        description = "Measures Waybill beside the same database work without an outbox, in schemas of its own."
                + " The server needs track_commit_timestamp=on.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class Bench implements Callable<Integer> {

    @Spec
    private CommandSpec spec;

    @Mixin
    private DatabaseOptions database;

    @Option(names = "--events", defaultValue = "20000", description = "The size of a run. The default is 20000.")
    private int events;

    @Option(
            names = "--rounds",
            defaultValue = "3",
            description = "Runs of each measure, after a warm-up. The default is 3.")
    private int rounds;

    @Option(
            names = "--only",
            defaultValue = "",
            paramLabel = "TEXT",
            description = "Only measures whose names hold this."
                    + " The slow ones, pruning and operations, run only when named.")
    private String only;

    @Option(names = "--json", description = "Print each figure's runs as JSON.")
    private boolean json;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    @SuppressWarnings("UnusedVariable") // picocli reads it.
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(Cli.execute(Cli.commandLine(new Bench(), System.getenv()), arguments));
    }

    @Override
    public Integer call() throws Exception {
        Measure slow = Measures.slow().get(only);
        Map<String, Measure> measures = slow == null ? Measures.all() : new LinkedHashMap<>(Map.of(only, slow));
        measures.keySet().removeIf(name -> !name.contains(only));
        if (events < 100 || events > 10_000_000 || rounds < 1 || measures.isEmpty()) {
            throw CommandFailure.usage("Give 100 to 10000000 events, at least 1 round, and a measure among "
                    + Measures.all().keySet() + " or " + Measures.slow().keySet() + ".");
        }
        DataSource source = database.required().reach();
        Map<String, List<Double>> figures = new LinkedHashMap<>();
        spec.commandLine().getErr().println("Warming up.");
        runRound(measures, source, Math.max(100, Math.min(events / 2, 10_000)), new LinkedHashMap<>());
        for (int round = 1; round <= rounds; round++) {
            spec.commandLine().getErr().println("Round " + round + " of " + rounds + ".");
            runRound(measures, source, events, figures);
        }
        print(spec.commandLine().getOut(), figures);
        return ExitStatus.DONE;
    }

    private static void runRound(
            Map<String, Measure> measures, DataSource source, int size, Map<String, List<Double>> figures)
            throws Exception {
        for (Map.Entry<String, Measure> measure : measures.entrySet()) {
            try (Arena arena = new Arena(source)) {
                new TreeMap<>(measure.getValue().run(arena, size))
                        .forEach((unit, value) -> figures.computeIfAbsent(
                                        measure.getKey() + ", " + unit, name -> new ArrayList<>())
                                .add(value));
            }
        }
    }

    private void print(PrintWriter out, Map<String, List<Double>> figures) throws Exception {
        if (json) {
            Json.print(out, figures);
            return;
        }
        out.printf("%-44s %10s %10s %10s%n", "", "median", "least", "most");
        figures.forEach((name, runs) -> {
            List<Double> sorted = runs.stream().sorted().toList();
            double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
            String number = name.endsWith("/s") ? " %,10.0f" : " %10.2f";
            out.printf(
                    Locale.ROOT,
                    "%-44s" + number.repeat(3) + "%n",
                    name,
                    median,
                    sorted.get(0),
                    sorted.get(sorted.size() - 1));
        });
    }
}
