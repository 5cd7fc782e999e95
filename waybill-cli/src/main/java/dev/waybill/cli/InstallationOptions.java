package dev.waybill.cli;

import dev.waybill.Migrations;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where in the database Waybill's tables are. */
final class InstallationOptions {

    @Option(
            names = "--schema",
            paramLabel = "SCHEMA",
            description =
                    "The schema of Waybill's tables, which on MySQL is a database. The default is the connection's, or public in SQL printed for PostgreSQL.")
    private @Nullable String schema;

    @Option(
            names = "--prefix",
            paramLabel = "PREFIX",
            description = "What their names begin with. The default is waybill_.")
    private @Nullable String prefix;

    Migrations migrations() {
        try {
            Migrations migrations = schema == null
                    ? Migrations.defaults()
                    : Migrations.defaults().inSchema(schema);
            return prefix == null ? migrations : migrations.withPrefix(prefix);
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(ErrorLine.of(e));
        }
    }
}
