package dev.waybill.cli;

import dev.waybill.Migrations;
import dev.waybill.Operations;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.output.Escape;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where in the database Waybill's tables are. */
public final class InstallationOptions {

    @Option(
            names = "--schema",
            paramLabel = "SCHEMA",
            order = 81,
            description =
                    "The schema of Waybill's tables, or on MySQL their database. The default is the connection's.")
    private @Nullable String schema;

    @Option(
            names = "--prefix",
            paramLabel = "PREFIX",
            order = 82,
            description = "What their names begin with. The default is waybill_.")
    private @Nullable String prefix;

    /** Null for the connection's. */
    public @Nullable String schema() {
        return schema;
    }

    public String prefix() {
        return Objects.requireNonNullElse(prefix, "waybill_");
    }

    /** Refuses a schema or a prefix that Waybill cannot use. */
    public Migrations migrations() {
        try {
            Migrations migrations = Migrations.defaults().withPrefix(prefix());
            return schema == null ? migrations : migrations.inSchema(schema);
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(ErrorLine.of(e));
        }
    }

    /** Checks that the installation is there and fits, and starts nothing. */
    public Operations operations(DataSource source) {
        migrations();
        try {
            return Operations.open(source, schema, prefix);
        } catch (SetupException e) {
            throw CommandFailure.usage(SchemaProblem.of(e, source, this).sentence());
        }
    }

    /** For a node that neither migrates nor delivers. */
    public WaybillBuilder builder(DataSource source) {
        migrations();
        WaybillBuilder builder =
                Waybill.builder(source).validateOnly().publishOnly().prefix(prefix());
        return schema == null ? builder : builder.schema(schema);
    }

    /** A command to suggest, which leads to this same installation. */
    public String command(String words, DatabaseOptions database) {
        return "waybill " + words + database.asArguments() + (schema == null ? "" : " --schema " + Escape.word(schema))
                + (prefix == null ? "" : " --prefix " + prefix);
    }
}
