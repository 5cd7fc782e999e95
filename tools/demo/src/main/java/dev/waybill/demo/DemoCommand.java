package dev.waybill.demo;

import dev.waybill.cli.Cli;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.ErrorLine;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.dashboard.Address;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The demo's options, and what it sets up and takes down. */
@Command(
        name = "waybill demo",
        description = {
            "Runs a double-entry ledger in several processes, kills them with SIGKILL as they work, and then audits the"
                    + " books in plain SQL.",
            "",
            "It starts a PostgreSQL of its own, unless it is given a database. On PostgreSQL it works in a new schema,"
                    + " and on MySQL or MariaDB in a new database named after the given one. It drops that afterwards.",
            ""
        },
        footer = {"", "Exit status: 0 the audit passed, 1 the audit or the run failed, 2 wrong usage."},
        sortOptions = false,
        sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class DemoCommand implements Callable<Integer> {

    private final Interruption interruption;

    @Option(names = "--naive", description = "Use no outbox: apply each effect with a plain call after the commit.")
    private boolean naive;

    @Option(names = "--events", paramLabel = "N", description = "How many events to publish (${DEFAULT-VALUE}).")
    private int events = 2000;

    @Option(names = "--kills", paramLabel = "N", description = "How many times to kill a worker (${DEFAULT-VALUE}).")
    private int kills = 8;

    @Option(names = "--seed", paramLabel = "N", description = "Fixes the work and when the kills fall due (random).")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(
            names = "--dashboard",
            description = "Serve the dashboard, and after the audit keep the ledger running until Ctrl-C.")
    private boolean dashboard;

    @Option(names = "--port", paramLabel = "PORT", description = "The dashboard's port, on loopback (any free one).")
    private int port;

    @Mixin
    private DatabaseOptions databaseOptions;

    @Option(names = "--keep", description = "Leave the demo's tables on the given server, to query them yourself.")
    private boolean keep;

    @Option(
            names = "--patience",
            paramLabel = "SECONDS",
            description = "Give up and audit after so long without progress (${DEFAULT-VALUE}).")
    private int patience = 30;

    @Option(names = "--json", description = "Print the result as JSON. Progress goes to standard error.")
    private boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help and exit.")
    @SuppressWarnings("UnusedVariable")
    private boolean help;

    @Spec
    private CommandSpec spec;

    private DemoCommand(Interruption interruption) {
        this.interruption = interruption;
    }

    public static void main(String[] arguments) {
        int status;
        try (Interruption interruption = Interruption.watch()) {
            status = Cli.execute(Cli.commandLine(new DemoCommand(interruption), System.getenv()), arguments);
        }
        System.exit(status);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Settings settings = new Settings(naive, events, kills, seed, Duration.ofSeconds(patience));
        Optional<Database> given = databaseOptions.given();
        if (keep && given.isEmpty()) {
            throw CommandFailure.usage("--keep needs --url: the demo's own server is always removed.");
        }
        if (dashboard ? naive : port != 0) {
            throw CommandFailure.usage("--port needs --dashboard, which has nothing to show with --naive.");
        }
        Settings.requireBetween("--port", port, 0, 65_535);
        Screen screen = json
                ? Screen.plain(spec.commandLine().getErr())
                : Screen.onStandardOutput(spec.commandLine().getOut());
        Report report;
        try {
            report = given.isPresent() ? runOn(given.get(), settings, screen) : runEmbedded(settings, screen);
        } catch (SQLException e) {
            throw CommandFailure.failed("The database failed, so there is no audit: " + ErrorLine.of(e));
        } finally {
            screen.endProgress();
            // Ctrl-C reaches the children too. Whatever their deaths caused, this is the reason to give.
            interruption.check();
        }
        print(report);
        return report.passed() ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    private void print(Report report) {
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            Json.print(out, report.fields());
        } else {
            out.print(report.text());
            out.flush();
        }
    }

    private Report runEmbedded(Settings settings, Screen screen)
            throws IOException, SQLException, InterruptedException {
        screen.say("Starting a temporary PostgreSQL.");
        try (EmbeddedServer server = new EmbeddedServer()) {
            return runOn(server.awaitDatabase(), settings, screen);
        }
    }

    private Report runOn(Database database, Settings settings, Screen screen)
            throws IOException, SQLException, InterruptedException {
        interruption.check();
        try (DemoSchema schema = DemoSchema.create(database, keep, screen)) {
            Director director = new Director(settings, schema, screen, interruption);
            if (!dashboard) {
                return director.run();
            }
            try (Showroom showroom = new Showroom(schema, new Address(Address.resolve(Address.LOOPBACK), port))) {
                screen.say("Watch it at " + showroom.url());
                Report report = director.run();
                screen.endProgress();
                if (report.passed()) {
                    print(report);
                    new Encore(seed).playUntil(interruption, schema, showroom, screen);
                }
                return report;
            }
        }
    }
}
