package dev.waybill.cli;

import dev.waybill.Migrations;
import dev.waybill.SetupException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code waybill migrate}. */
@Command(
        name = "migrate",
        description = "Creates or upgrades Waybill's tables and functions.",
        footer = {
            "%nExamples:",
            "  waybill migrate --url postgres://owner@db/shop",
            "  waybill migrate --check",
            "  waybill migrate --print --database mysql > V7__waybill.sql"
        },
        sortOptions = false,
        sortSynopsis = false)
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class MigrateCommand implements Callable<Integer> {

    @Option(
            names = "--print",
            description =
                    "Change nothing, and print the SQL that the database is missing. Without a database, print all of it, on PostgreSQL for the schema public unless --schema names another.")
    private boolean print;

    @Option(
            names = "--check",
            description = "Change nothing, and exit with 1 unless this release can work on the schema.")
    private boolean check;

    @Option(
            names = "--database",
            paramLabel = "KIND",
            description = "For --print without a URL: postgres, which is the default, mysql or mariadb.")
    private @Nullable String kind;

    @Mixin
    private DatabaseOptions database;

    @Mixin
    private InstallationOptions installation;

    @Option(names = "--json", order = 90, description = "Print the result as JSON.")
    private boolean json;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        if (print && check) {
            throw CommandFailure.usage("Give --print or --check, not both.");
        }
        if (kind != null && !print) {
            throw CommandFailure.usage("--database goes with --print. Name a database to connect to with --url.");
        }
        Migrations migrations = installation.migrations();
        if (print) {
            print(migrations);
        } else if (check) {
            check(migrations);
        } else {
            apply(migrations);
        }
        // PrintWriter hides a full disk, and half a migration must not pass for a whole one.
        if (out().checkError()) {
            throw CommandFailure.failed("Could not write to standard output.");
        }
        return ExitStatus.DONE;
    }

    private void apply(Migrations migrations) {
        DataSource source = database.required().reach();
        boolean whole = fits(migrations, source);
        int applied = whole ? 0 : migrations.apply(source);
        int latest = Migrations.latestVersion();
        answer(
                Map.of("applied", applied, "latestVersion", latest),
                applied == 0
                        ? (whole ? "Nothing to apply" : "Created the lost procedures") + ": the schema is up to date."
                        : "Applied " + applied + (applied == 1 ? " migration" : " migrations")
                                + ". The schema is at version " + latest + ".");
    }

    /** Applying explains a misfit that it cannot mend. */
    private static boolean fits(Migrations migrations, DataSource source) {
        try {
            migrations.validate(source);
            return true;
        } catch (SetupException misfit) {
            return false;
        }
    }

    private void check(Migrations migrations) {
        DataSource source = database.required().reach();
        try {
            migrations.validate(source);
        } catch (SetupException e) {
            SchemaProblem problem = SchemaProblem.of(e, source, installation);
            if (!problem.misfit()) {
                throw CommandFailure.usage(problem.sentence());
            }
            if (json) {
                Json.print(out(), Map.of("fits", false, "problem", problem.sentence()));
            }
            throw CommandFailure.failed(problem.sentence());
        }
        answer(Map.of("fits", true), "The schema fits this release.");
    }

    private void print(Migrations migrations) {
        Migrations.Database asked = kind();
        Optional<Database> given = database.given();
        if (kind != null && given.isPresent() && given.get().isMySql() != (asked == Migrations.Database.MYSQL)) {
            throw CommandFailure.usage("--database is " + kind + ", but --url or WAYBILL_URL names another kind.");
        }
        String sql = given.map(found -> migrations.missingSql(found.reach())).orElseGet(() -> migrations.sql(asked, 0));
        if (json) {
            Json.print(out(), Map.of("sql", sql));
        } else if (sql.isEmpty()) {
            spec.commandLine().getErr().println("Nothing is missing: the schema is up to date.");
        } else {
            out().print(sql);
        }
    }

    private Migrations.Database kind() {
        return switch (kind == null ? "postgres" : kind.toLowerCase(Locale.ROOT)) {
            case "postgres", "postgresql" -> Migrations.Database.POSTGRESQL;
            case "mysql", "mariadb" -> Migrations.Database.MYSQL;
            default -> throw CommandFailure.usage("--database must be postgres, mysql or mariadb.");
        };
    }

    private void answer(Map<String, ?> fields, String sentence) {
        if (json) {
            Json.print(out(), fields);
        } else {
            out().println(sentence);
        }
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
