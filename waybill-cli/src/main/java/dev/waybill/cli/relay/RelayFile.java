package dev.waybill.cli.relay;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Migrations;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.Database;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.ErrorLine;
import dev.waybill.cli.config.ConfigFile;
import dev.waybill.cli.config.Section;
import dev.waybill.cli.config.Value;
import dev.waybill.schema.Schemas;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A relay's file, as a node that is ready to start. Nothing has connected yet.
 *
 * @param pool the builder's data source, which {@link Pools#aim} has yet to complete
 */
record RelayFile(
        Database database,
        HikariDataSource pool,
        WaybillBuilder builder,
        Optional<String> schema,
        String prefix,
        boolean validateOnly,
        Optional<FeedSettings> cdc,
        Optional<HttpSettings> http,
        Map<String, Outlet> outlets) {

    private static final int DEFAULT_CONNECTIONS = 10;

    /** @throws dev.waybill.cli.config.WrongFile with every mistake */
    static RelayFile read(Path path, DatabaseOptions options) {
        return ConfigFile.read(path, options.environment(), Wording::forFile, top -> read(top, options))
                .orElseThrow();
    }

    Migrations migrations() {
        Migrations migrations = Migrations.defaults().withPrefix(prefix);
        return schema.map(migrations::inSchema).orElse(migrations);
    }

    /** Empty only after a mistake. */
    private static Optional<RelayFile> read(Value value, DatabaseOptions options) {
        Section top = value.section(
                "database",
                "subscriptions",
                "cdc",
                "http",
                "schema",
                "prefix",
                "validate-only",
                "poll-interval",
                "drain-timeout",
                "log-retention",
                "claim-retention",
                "max-payload-bytes",
                "max-connections",
                "start-paused",
                "retry",
                "schemas");
        Optional<Database> database = database(top.get("database"), options);

        HikariDataSource pool = new HikariDataSource();
        WaybillBuilder builder = Waybill.builder(pool).maxConnections(DEFAULT_CONNECTIONS);
        Optional<String> schema = top.get("schema").text().tap(builder::schema).optional();
        String prefix = top.get("prefix").text().tap(builder::prefix).orElse("waybill_");
        Pools.size(
                pool,
                top.get("max-connections").number().tap(builder::maxConnections).orElse(DEFAULT_CONNECTIONS));
        boolean validateOnly = top.get("validate-only").isOn();
        if (validateOnly) {
            builder.validateOnly();
        }
        tune(builder, top);
        top.get("schemas").path().map(RelayFile::schemas).use(builder::schemas);

        Optional<FeedSettings> cdc = FeedSettings.read(top.get("cdc"), database);
        Optional<HttpSettings> http = HttpSettings.read(top.get("http"), database);
        Map<String, Outlet> outlets = SubscriptionSettings.read(top.required("subscriptions"), top.get("retry"));
        outlets.values().forEach(outlet -> builder.listener(outlet.subscriber()));
        return database.map(it -> new RelayFile(it, pool, builder, schema, prefix, validateOnly, cdc, http, outlets));
    }

    /** A relay passes sealed values on as they are, so it has no keyring. */
    private static Schemas schemas(Path folder) {
        try {
            return Schemas.builder().folder(folder.normalize()).build();
        } catch (SetupException e) {
            throw new IllegalArgumentException(ErrorLine.of(e), e);
        }
    }

    private static void tune(WaybillBuilder builder, Section top) {
        top.get("poll-interval").duration().use(builder::pollInterval);
        top.get("drain-timeout").duration().use(builder::drainTimeout);
        top.get("log-retention").duration().use(builder::logRetention);
        top.get("claim-retention").duration().use(builder::claimRetention);
        top.get("max-payload-bytes").number().use(builder::maxPayloadBytes);
        if (top.get("start-paused").isOn()) {
            builder.startPaused();
        }
    }

    /** The option's URL comes first, then the file's settings, then the environment's. */
    private static Optional<Database> database(Value value, DatabaseOptions options) {
        Section settings = value.section("url", "user", "password");
        String user = settings.get("user").text().orElse("");
        String password = settings.get("password").text().orElse("");
        Value url = settings.get("url");
        boolean fromFile = url.isGiven() && !options.hasUrl();
        Optional<Database> named = fromFile
                ? url.text().optional().flatMap(text -> Database.from(text, options.environment()))
                : options.given();
        if (named.isEmpty() && !fromFile) {
            value.wrong("No database was named. Give its url here, or set WAYBILL_URL.");
        }
        return named.flatMap(it -> (fromFile ? url : value)
                .carrying(it.as(user, password))
                .tap(Database::dataSource)
                .optional());
    }
}
