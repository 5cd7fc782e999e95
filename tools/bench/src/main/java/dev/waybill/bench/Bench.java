package dev.waybill.bench;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.PrivateServer;
import dev.waybill.bench.database.Server;
import dev.waybill.bench.jvm.Jvms;
import dev.waybill.bench.relay.BrokerOptions;
import dev.waybill.bench.report.ReportOptions;
import dev.waybill.bench.report.Results;
import dev.waybill.bench.schedule.Plan;
import dev.waybill.bench.schedule.PlanOptions;
import dev.waybill.bench.schedule.Runner;
import dev.waybill.bench.single.SealingBenchmark;
import dev.waybill.bench.work.Load;
import dev.waybill.bench.worker.Run;
import dev.waybill.cli.Cli;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.cli.ExitStatus;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The command: it finds a database, carries out the plan, and reports. */
@Command(
        name = "waybill bench",
        description = {
            "Measures Waybill beside its peers and its floors: the same work without an outbox. Each runs in a JVM of"
                    + " its own, in turn, on one database, and every effect is checked to have happened once.",
            "",
            "On PostgreSQL it works in schemas of its own, and takes times from commit timestamps, which need"
                    + " track_commit_timestamp=on. On MySQL and MariaDB it creates and drops databases named after the"
                    + " URL's, takes times from the server's clock as rows are inserted, and has no peers and no JPA.",
            ""
        },
        sortOptions = false,
        abbreviateSynopsis = true)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class Bench implements Callable<Integer> {

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "A database to use, as postgres://USER@HOST:PORT/NAME, the same with mysql or mariadb, or a"
                    + " JDBC URL. WAYBILL_USER and WAYBILL_PASSWORD apply, and WAYBILL_URL does not.")
    private @Nullable String url;

    @Option(
            names = "--database",
            paramLabel = "NAME",
            description = "The private server to start without --url: postgres, the default, mysql or mariadb.")
    private @Nullable PrivateServer kind;

    @Mixin
    private PlanOptions planning;

    @Mixin
    private BrokerOptions brokers;

    @Mixin
    private ReportOptions reporting;

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "An option for every contender's JVM.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--waybill-jvm-option",
            paramLabel = "OPTION",
            description = "An option for Waybill's first node alone, such as"
                    + " -XX:StartFlightRecording=filename=waybill.jfr.")
    private List<String> waybillOptions = new ArrayList<>();

    @Option(names = "--sealing", description = "Only measure validating and sealing, with JMH. It needs no database.")
    private boolean sealing;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    @SuppressWarnings("UnusedVariable") // picocli reads it.
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(Cli.execute(commandLine(), arguments));
    }

    static CommandLine commandLine() {
        return Cli.commandLine(new Bench(), System.getenv()).setCaseInsensitiveEnumValuesAllowed(true);
    }

    @Override
    public Integer call() throws Exception {
        if (reporting.drawSaved()) {
            return ExitStatus.DONE;
        }
        if (url != null && kind != null) {
            throw CommandFailure.usage(
                    "--database starts a private server, and --url names another. Give one of them.");
        }
        Results results = new Results();
        if (sealing) {
            reporting.check(List.of());
            for (double micros : SealingBenchmark.run(planning.rounds())) {
                results.add("sealing", "waybill", Map.of("µs to validate and seal", micros));
            }
        } else {
            measure(results, spec.commandLine().getErr());
        }
        reporting.report(results, spec.commandLine().getOut());
        return ExitStatus.DONE;
    }

    private void measure(Results results, PrintWriter progress) throws Exception {
        try (BrokerOptions started = brokers;
                Jvms jvms = new Jvms(jvmOptions, waybillOptions, progress)) {
            Plan plan = planning.plan(started.measures(progress));
            reporting.check(plan.measures());
            Server server = Server.reach(database(progress));
            describe(results, server, jvms, plan);
            Runner runner = new Runner(server, jvms, results, progress);
            if (url != null) {
                Runtime.getRuntime().addShutdownHook(new Thread(runner::abandon));
            }
            (server.isPostgres() ? plan : plan.forMySql()).run(runner);
        }
    }

    /** Never the one in WAYBILL_URL, which may be serving customers. */
    private Database database(PrintWriter progress) {
        if (url != null) {
            return Database.from(url, System.getenv()).orElseThrow();
        }
        progress.println("Starting a private database.");
        return requireNonNullElse(kind, PrivateServer.POSTGRES).start(brokers.needsFeed());
    }

    private static void describe(Results results, Server server, Jvms jvms, Plan plan) throws SQLException {
        StringBuilder database = new StringBuilder(server.product());
        try (Arena arena = Arena.create(server)) {
            arena.pairs(server.dialect().settings())
                    .forEach((name, value) -> database.append(", " + name + "=" + value));
        }
        results.setup("database", database.toString());
        if (!server.isPostgres()) {
            results.onMySql();
        }
        results.setup("times", server.dialect().clock());
        results.setup(
                "java",
                Runtime.version() + " on " + Runtime.getRuntime().availableProcessors() + " cores, " + jvms.describe());
        results.setup(
                "connections",
                "a pool of " + Run.POOL_SIZE + " and " + Load.THREADS + " publishing threads; "
                        + server.dialect().session("SCHEMA"));
        results.setup(
                "runs",
                "rounds=" + plan.rounds() + ", events=" + plan.size().events() + ", backlog="
                        + plan.size().backlog() + ", warm-up=" + plan.warmUp() + ", snapshot="
                        + plan.size().snapshot().toMillis() / 1000.0 + "s, watch="
                        + plan.size().watch().toSeconds() + "s");
    }
}
