package dev.waybill.bench;

import dev.waybill.bench.Measure.Size;
import dev.waybill.cli.Cli;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import java.io.PrintWriter;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs every measure in turn, round after round, so that a noisy moment hits them alike. */
@Command(
        name = "waybill bench",
        description = {
            "Measures Waybill beside its floors: the same work without an outbox.",
            "",
            "On PostgreSQL it works in schemas of its own, and takes times from commit timestamps, which need"
                    + " track_commit_timestamp=on. On MySQL and MariaDB it creates and drops databases named after the"
                    + " URL's, and takes times from the server's clock as rows are inserted.",
            ""
        },
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class Bench implements Callable<Integer> {

    @Spec
    private CommandSpec spec;

    @Mixin
    private DatabaseOptions database;

    @Option(names = "--events", defaultValue = "20000", description = "The size of a run. The default is 20000.")
    private int events;

    @Option(
            names = "--backlog",
            paramLabel = "<events>",
            description = "The size of a relay's backlog, and of every drain but the default listener's."
                    + " The default is five times --events.")
    private @Nullable Integer backlog;

    @Option(
            names = "--rounds",
            defaultValue = "3",
            description = "Runs of each measure, after a warm-up. The default is 3.")
    private int rounds;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "TEXT",
            description = "Only measures whose names hold one of these, such as publish,sustained,drain, and their"
                    + " floors. The slow ones, pruning and operations, run only when named.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--rabbitmq",
            paramLabel = "URI",
            description = "Adds the relay measures, to a queue of their own at amqp://USER:PASSWORD@HOST:PORT/VHOST.")
    private @Nullable String rabbitMq;

    @Option(
            names = "--kafka",
            paramLabel = "BOOTSTRAP",
            description = "Adds the relay measures, to a topic of their own at HOST:PORT.")
    private @Nullable String kafka;

    @Option(
            names = "--cdc",
            description = "Adds the cdc measure: from sending a plain-SQL commit to the broker's confirm, with a change"
                    + " feed, for a tenth of --events at 200 events/s.")
    private boolean cdc;

    @Option(names = "--sealing", description = "Only measure validating and sealing, with JMH. It needs no database.")
    private boolean sealing;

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
        if (events < 100 || events > 10_000_000) {
            throw CommandFailure.usage("--events must be from 100 to 10000000.");
        }
        Size size = new Size(events, backlog == null ? 5 * events : backlog);
        if (size.backlog() < 400 || size.backlog() > 50_000_000) {
            throw CommandFailure.usage("--backlog must be from 400 to 50000000.");
        }
        if (rounds < 1) {
            throw CommandFailure.usage("--rounds must be at least 1.");
        }
        if (sealing) {
            print(spec.commandLine().getOut(), Map.of("validate and seal, µs", SealingBenchmark.run(rounds)));
            return ExitStatus.DONE;
        }
        List<Measure> measures = Selection.of(only, available(), Measures.slow());
        DataSource source = database.required().reach();
        PrintWriter progress = spec.commandLine().getErr();
        try (Connection connection = source.getConnection()) {
            progress.println(Dialect.of(connection).clock());
        }

        progress.println("Warming up.");
        Size warmUp = new Size(
                Math.max(100, Math.min(events / 2, 10_000)), Math.max(400, Math.min(size.backlog() / 2, 50_000)));
        runRound(measures, source, warmUp);
        Map<String, List<Double>> figures = new LinkedHashMap<>();
        for (int round = 1; round <= rounds; round++) {
            progress.println("Round " + round + " of " + rounds + ".");
            runRound(measures, source, size)
                    .forEach((name, value) -> figures.computeIfAbsent(name, first -> new ArrayList<>())
                            .add(value));
        }
        print(spec.commandLine().getOut(), figures);
        return ExitStatus.DONE;
    }

    private List<Measure> available() {
        List<Broker> brokers = new ArrayList<>();
        if (rabbitMq != null) {
            brokers.add(new RabbitBroker(rabbitMq));
        }
        if (kafka != null) {
            brokers.add(new KafkaBroker(kafka));
        }
        if (cdc && brokers.isEmpty()) {
            throw CommandFailure.usage("--cdc measures up to a broker's confirm. Give --rabbitmq or --kafka too.");
        }
        List<Measure> measures = new ArrayList<>(Measures.all());
        for (Broker broker : brokers) {
            measures.addAll(Relaying.to(broker));
            if (cdc) {
                measures.add(FeedLatency.to(broker, database.required()));
            }
        }
        return measures;
    }

    /** A share is of the floor in the same round. */
    private static Map<String, Double> runRound(List<Measure> measures, DataSource source, Size size) throws Exception {
        Map<String, Double> figures = new LinkedHashMap<>();
        for (Measure measure : measures) {
            try (Arena arena = Arena.create(source)) {
                new TreeMap<>(measure.run().on(arena, size))
                        .forEach((unit, value) -> figures.put(measure.name() + ", " + unit, value));
            }
            Measure floor = measure.floor();
            if (floor != null) {
                figures.put(measure.name() + ", share of floor", rate(figures, measure) / rate(figures, floor));
            }
        }
        return figures;
    }

    private static double rate(Map<String, Double> figures, Measure measure) {
        return Objects.requireNonNull(figures.get(measure.name() + ", " + Measure.RATE));
    }

    private void print(PrintWriter out, Map<String, List<Double>> figures) throws Exception {
        if (json) {
            Json.print(out, figures);
            return;
        }
        out.printf("%-48s %10s %10s %10s%n", "", "median", "least", "most");
        figures.forEach((name, runs) -> {
            List<Double> sorted = runs.stream().sorted().toList();
            double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
            String number = name.endsWith("/s") ? " %,10.0f" : " %10.2f";
            out.printf(
                    Locale.ROOT,
                    "%-48s" + number.repeat(3) + "%n",
                    name,
                    median,
                    sorted.get(0),
                    sorted.get(sorted.size() - 1));
        });
    }
}
