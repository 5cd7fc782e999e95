package dev.waybill.cli.doctor;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Migrations;
import dev.waybill.Operations;
import dev.waybill.SetupException;
import dev.waybill.WaybillException;
import dev.waybill.cdc.Cdc;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.DriverLogin;
import dev.waybill.cli.ErrorLine;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.InstallationOptions;
import dev.waybill.cli.SchemaProblem;
import dev.waybill.cli.output.Output;
import dev.waybill.cli.output.Progress;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.Finding;
import dev.waybill.cli.status.Finding.Level;
import dev.waybill.cli.status.Problems;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.sql.DataSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code waybill doctor}. It must work on what is broken, so no check depends on the success of the whole. */
@Command(
        name = "doctor",
        description = "Checks the set-up, and prints the mend for each finding.",
        footer = {
            "%nIt changes nothing, and exits with 1 if it finds a problem. Run it with the application's URL and role,"
                    + " since those are what the checks of grants and pooler look at.",
            "%nExamples:",
            "  waybill doctor",
            "  waybill doctor --long-transaction 10s"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class DoctorCommand implements Callable<Integer> {

    private static final String SCHEMA = "schema";
    private static final String CDC = "cdc";
    private static final int PATIENCE_MILLIS = 10_000;

    @Option(
            names = "--long-transaction",
            paramLabel = "DURATION",
            description = "From when a transaction counts as long. The default is 1m.")
    private Duration longTransaction = Duration.ofMinutes(1);

    @Option(names = "--cdc", description = "A change feed is wanted, so what it lacks is a problem.")
    private boolean cdc;

    @Mixin
    private DatabaseOptions database;

    @Mixin
    private InstallationOptions installation;

    @Mixin
    private Output out;

    private final List<Finding> findings = new ArrayList<>();

    @Override
    public Integer call() throws SQLException {
        Migrations migrations = installation.migrations();
        Database target = database.required();
        try (HikariDataSource pool = target.pool(Duration.ofMillis(PATIENCE_MILLIS));
                Connection connection = pool.getConnection()) {
            Catalog catalog = new Catalog(connection);
            ServerChecks server = target.isMySql()
                    ? new MySqlChecks(catalog, installation)
                    : new PostgresChecks(catalog, installation);
            check(ServerChecks.SERVER, server::server);
            check(PoolerCheck.NAME, () -> PoolerCheck.run(server, catalog, pool));
            check(ServerChecks.TRANSACTIONS, () -> server.transactions(longTransaction));
            check(ServerChecks.VACUUM, server::vacuum);
            boolean fits = check(SCHEMA, () -> schema(migrations, pool));
            check(ServerChecks.GRANTS, server::grants);
            check(CDC, () -> feed(target));
            if (fits) {
                check(ServerChecks.CONSISTENCY, () -> Findings.ofInconsistencies(server.inconsistencies()));
                check(Problems.CHECK, () -> checkInstallation(installation.operations(pool), server));
            }
        }
        return report();
    }

    private List<Finding> checkInstallation(Operations operations, ServerChecks server) throws SQLException {
        InstallationChecks checks =
                new InstallationChecks(operations.status(), words -> installation.command(words, database));
        return Stream.concat(checks.delivery(server.outboxAge()).stream(), checks.retention(operations).stream())
                .toList();
    }

    private List<Finding> schema(Migrations migrations, DataSource source) {
        try {
            migrations.validate(source);
            return List.of(Level.OK.of(
                    SCHEMA, "It fits this release, which knows version " + Migrations.latestVersion() + "."));
        } catch (SetupException e) {
            return List.of(Level.PROBLEM.of(
                    SCHEMA, SchemaProblem.of(e, source, installation).sentence()));
        }
    }

    private List<Finding> feed(Database target) {
        DriverLogin login = DriverLogin.negotiated(target);
        Cdc.Check check =
                Cdc.of(login.url(), login.user(), login.password()).check(installation.schema(), installation.prefix());
        if (!cdc) {
            return List.of(
                    check.ready()
                            ? Level.OK.of(CDC, "A change feed could run here.")
                            : new Finding(
                                    CDC,
                                    Level.NOTE,
                                    "A change feed, which is optional, could not run here. To see why:",
                                    List.of(installation.command("doctor --cdc", database))));
        }
        return Findings.orOk(
                Stream.concat(
                                check.problems().stream().map(text -> Level.PROBLEM.of(CDC, ErrorLine.of(text))),
                                check.warnings().stream().map(text -> Level.WARNING.of(CDC, text)))
                        .toList(),
                CDC,
                "A change feed can run here.");
    }

    /** Prints what it finds at once, in case a later check hangs. Returns whether all was well. */
    private boolean check(String name, Findings.Look look) {
        List<Finding> found;
        try (Progress shown = out.progress("Checking " + name)) {
            found = look.run();
        } catch (SQLException | WaybillException | IllegalArgumentException | CommandFailure e) {
            found = List.of((name.equals(CDC) && !cdc ? Level.NOTE : Level.PROBLEM)
                    .of(name, "The check could not be made. " + ErrorLine.of(e)));
        }
        found.forEach(each -> each.print(out, "%-8s %-13s".formatted(Words.of(each.level()), each.check())));
        findings.addAll(found);
        return found.stream().allMatch(each -> each.level() == Level.OK);
    }

    private int report() {
        long problems = count(Level.PROBLEM);
        out.line();
        out.answer(
                Map.of(
                        "healthy",
                        problems == 0,
                        "findings",
                        findings.stream().map(Finding::json).toList()),
                "Found " + Words.count(problems, "problem") + " and " + Words.count(count(Level.WARNING), "warning")
                        + " in " + database.required() + ".");
        return problems == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    private long count(Level level) {
        return findings.stream().filter(each -> each.level() == level).count();
    }
}
