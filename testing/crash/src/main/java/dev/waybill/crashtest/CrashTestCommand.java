package dev.waybill.crashtest;

import dev.waybill.crashtest.faults.Fault;
import dev.waybill.crashtest.workload.Mix;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The crash test's options. */
@Command(
        name = "waybill crashtest",
        description = {
            "Runs two services in several JVMs against private servers with fsync on, breaks them in every way it knows,"
                    + " and checks from the services' own records that every promise held.",
            ""
        },
        footer = {"", "Exit status: 0 every promise held, 1 one did not or the run failed, 2 wrong usage."},
        sortOptions = false,
        sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class CrashTestCommand implements Callable<Integer> {

    @Spec
    private CommandSpec spec;

    @Option(names = "--database", required = true, paramLabel = "NAME", description = "postgres, mysql or mariadb.")
    private Plan.Database database;

    @Option(
            names = "--broker",
            paramLabel = "NAME",
            description = "rabbitmq or kafka. Without one, there is no second service.")
    private Plan.@Nullable Transport broker;

    @Option(names = "--pgbouncer", description = "Put PgBouncer in transaction mode before the shop's database.")
    private boolean pgBouncer;

    @Option(
            names = "--failover",
            split = ",",
            paramLabel = "KIND",
            description = "Add failovers to the faults: any of async, sync and staged.")
    private List<String> failovers = List.of();

    @Option(names = "--spring", description = "Run the shop on Spring Boot, with JPA.")
    private boolean spring;

    @Option(names = "--no-tenants", description = "Run services that know nothing of tenants.")
    private boolean noTenants;

    @Option(names = "--cdc", description = "Wake the nodes from the WAL or the binlog.")
    private boolean cdc;

    @Option(names = "--alone", description = "Give the shop one node, which then takes shortcuts that three do not.")
    private boolean alone;

    @Option(
            names = "--seconds",
            paramLabel = "N",
            description = "How long faults overlap (60), or may overlap before the next two counts are reached (3600).")
    private @Nullable Integer seconds;

    @Option(
            names = "--deliveries",
            paramLabel = "N",
            description = "Go on until listeners that take one event at a time have had this many.")
    private long deliveries;

    @Option(names = "--faults", paramLabel = "N", description = "Go on until this many faults have landed.")
    private long faults;

    @Option(
            names = "--cheap-faults",
            paramLabel = "FACTOR",
            description = "Multiplies how often connections are reset and commits cut off (1).")
    private double cheap = 1;

    @Option(
            names = "--costly-faults",
            paramLabel = "FACTOR",
            description = "Multiplies how often the other faults strike, which restart or stall something (1).")
    private double costly = 1;

    @Option(names = "--seed", paramLabel = "S", description = "Fixes the schedule of faults (random).")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Events per second to aim at, up to 6000 (${DEFAULT-VALUE}).")
    private int rate = 500;

    @Option(names = "--single-events", description = "Send nearly all events to the listeners that take one at a time.")
    private boolean singleEvents;

    @Option(
            names = "--time",
            split = ",",
            paramLabel = "KIND",
            description =
                    "Faults that first strike alone, to time the recovery: all, none or a list (all, which takes minutes).")
    private List<String> time = List.of("all");

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Replaces the default timeouts and leases, so that freezes can be short.")
    private @Nullable Integer timeout;

    @Option(names = "--keep", description = "Keep the logs of a run that passes, too.")
    private boolean keep;

    @Option(names = "--json", description = "Print the report as JSON.")
    private boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable")
    private boolean help;

    public static void main(String[] arguments) {
        // A broker that restarts under full load can take longer than a test would wait.
        System.setProperty("waybill.deadline", "240");
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new CrashTestCommand()).setCaseInsensitiveEnumValuesAllowed(true);
    }

    @Override
    public Integer call() throws Exception {
        Plan plan = plan();
        requireServer(database.name());
        if (broker == Plan.Transport.RABBITMQ) {
            requireServer(broker.name());
        }
        if (pgBouncer) {
            requireServer("PGBOUNCER");
        }
        List<String> arguments =
                new ArrayList<>(spec.commandLine().getParseResult().originalArgs());
        if (!spec.commandLine().getParseResult().hasMatchedOption("--seed")) {
            arguments.add("--seed " + seed);
        }
        Path folder = Files.createTempDirectory("waybill-crashtest-");
        Report report = new Run(plan, spec.commandLine().getErr())
                .in(folder, "./waybill crashtest " + String.join(" ", arguments));
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            report.printJson(out);
        } else {
            report.print(out);
        }
        out.flush();
        if (report.passed() && !keep) {
            delete(folder);
        }
        return report.passed() ? 0 : 1;
    }

    private Plan plan() {
        require(deliveries >= 0, "--deliveries must not be negative.");
        require(faults >= 0, "--faults must not be negative.");
        Plan.Until until = new Plan.Until(deliveries, faults);
        int longest = seconds != null ? seconds : until.isSet() ? 3600 : 60;
        require(longest >= 0 && longest <= 86_400, "--seconds must be from 0 to 86400.");
        require(rate >= 1 && rate <= 6000, "--rate must be from 1 to 6000.");
        require(timeout == null || (timeout >= 2 && timeout <= 30), "--timeout must be from 2 to 30.");
        require(!pgBouncer || database == Plan.Database.POSTGRES, "--pgbouncer needs --database postgres.");
        require(!pgBouncer || !cdc, "--cdc needs a direct connection, which --pgbouncer takes away.");
        Plan.Faults chosen = chooseFaults();
        require(!alone || chosen.timed().isEmpty(), "With --alone no node can take over, so give --time none.");
        require(longest > 0 || !chosen.timed().isEmpty(), "With --seconds 0 and --time none there is nothing to do.");
        return new Plan(
                database,
                broker,
                pgBouncer,
                cdc,
                spring,
                !noTenants,
                alone ? 1 : 3,
                longest,
                seed,
                rate,
                singleEvents ? Mix.SINGLE_EVENTS : Mix.USUAL,
                timeout == null ? 0 : timeout,
                chosen,
                until);
    }

    private Plan.Faults chooseFaults() {
        require(cheap >= 0.01 && cheap <= 20, "--cheap-faults must be from 0.01 to 20.");
        require(costly >= 0.01 && costly <= 20, "--costly-faults must be from 0.01 to 20.");
        for (String kind : failovers) {
            require(
                    List.of("async", "sync", "staged").contains(kind),
                    "--failover takes some of async, sync and staged, not '" + kind + "'.");
        }
        Map<String, Fault> kinds = new LinkedHashMap<>();
        Stream.of(Fault.values())
                .filter(fault -> broker != null || !fault.needsBroker())
                .filter(fault ->
                        !fault.isFailover() || failovers.contains(fault.label().replace("failover-", "")))
                .forEach(fault -> kinds.put(fault.label(), fault));
        List<Fault> timed = new ArrayList<>();
        for (String kind : time) {
            if (kind.equals("all")) {
                timed.addAll(kinds.values());
            } else if (!kind.equals("none")) {
                require(
                        kinds.containsKey(kind),
                        "--time takes all, none or some of " + kinds.keySet() + ", not '" + kind + "'.");
                timed.add(kinds.get(kind));
            }
        }
        return new Plan.Faults(List.copyOf(kinds.values()), timed, cheap, costly);
    }

    private void requireServer(String name) {
        String variable = "WAYBILL_TEST_" + name;
        require(
                !System.getenv().getOrDefault(variable, "").isEmpty(),
                "The launcher could not get " + name.toLowerCase(Locale.ROOT) + ". Install it and set " + variable
                        + ", as for ./test.");
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), message);
        }
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }
}
