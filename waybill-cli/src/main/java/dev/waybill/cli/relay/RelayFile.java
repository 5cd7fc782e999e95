package dev.waybill.cli.relay;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Migrations;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.Database;
import dev.waybill.cli.DatabaseOptions;
import dev.waybill.cli.config.ConfigFile;
import dev.waybill.cli.config.YamlPlace;
import dev.waybill.cli.dashboard.WebServer;
import dev.waybill.schema.Schemas;
import dev.waybill.settings.InboxSettings;
import dev.waybill.settings.NodeSettings;
import dev.waybill.settings.Outlet;
import dev.waybill.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A relay's file, as a node that is ready to start. Nothing has connected yet.
 *
 * @param pool the builder's data source, which {@link Pools#aim} has yet to complete
 */
record RelayFile(
        Database database,
        HikariDataSource pool,
        TenantPools tenants,
        WaybillBuilder builder,
        NodeSettings node,
        Optional<Feed> cdc,
        Optional<HttpSettings.Site> http,
        List<InboxRoute> inboxes,
        Map<String, Outlet> outlets) {

    private static final int DEFAULT_CONNECTIONS = 10;

    /** The sections that a Spring application does not have, or serves in its own way. */
    record ProcessSettings(
            @Nullable DatabaseSettings database,
            Map<String, DatabaseSettings> tenantDatabases,
            @Nullable HttpSettings http,
            Map<String, InboxSettings> inboxes) {}

    /** @throws dev.waybill.cli.config.WrongFile with every mistake */
    static RelayFile read(Path path, DatabaseOptions options) {
        RelayFile file = ConfigFile.read(path, options.environment(), top -> read(top, options))
                .orElseThrow();
        int forInboxes = file.inboxes.isEmpty() ? 0 : InboxServer.THREADS;
        Pools.size(file.pool, requireNonNullElse(file.node.maxConnections(), DEFAULT_CONNECTIONS) + forInboxes);
        return file;
    }

    Optional<String> schema() {
        return Optional.ofNullable(node.schema());
    }

    String prefix() {
        return requireNonNullElse(node.prefix(), "waybill_");
    }

    Migrations migrations() {
        Migrations migrations = Migrations.defaults().withPrefix(prefix());
        return schema().map(migrations::inSchema).orElse(migrations);
    }

    /** Empty only after a mistake. */
    private static Optional<RelayFile> read(YamlPlace top, DatabaseOptions options) {
        Settings<ProcessSettings> settings = Settings.read(top, ProcessSettings.class);
        NodeSettings node = settings.node();
        Optional<Database> database = requireNonNullElse(settings.own().database(), DatabaseSettings.NONE)
                .database(top.in("database"), options);
        if (settings.own().inboxes().isEmpty() && node.schedules().isEmpty()) {
            top.require("subscriptions");
        } else if (!settings.own().inboxes().isEmpty() && !top.has("http")) {
            top.in("inboxes").wrong("They need a port. Add a section such as http: { port: 8470 }.");
        }
        if (top.has("subscriptions") && node.subscriptions().isEmpty()) {
            top.in("subscriptions").wrong("Give at least one subscription, as a name with its settings below it.");
        }

        HikariDataSource pool = new HikariDataSource();
        WaybillBuilder builder = Waybill.builder(pool).maxConnections(DEFAULT_CONNECTIONS);
        Map<String, Outlet> outlets = node.applyTo(builder, top);
        TenantPools tenants = TenantPools.of(
                settings.own().tenantDatabases(), top.in("tenant-databases"), options.environment(), database, builder);
        // A relay passes sealed values on as they are, so it has no keyring.
        top.in("schemas")
                .make(
                        node.schemas(),
                        folder -> Schemas.builder()
                                .folder(top.file(folder).normalize())
                                .build())
                .ifPresent(builder::schemas);
        Optional<Feed> cdc = Optional.ofNullable(node.cdc()).flatMap(it -> Feed.of(it, top.in("cdc"), database));
        String title = database.map(WebServer::title).orElse("");
        Optional<HttpSettings.Site> http =
                Optional.ofNullable(settings.own().http()).map(it -> it.site(top.in("http"), title));
        List<InboxRoute> inboxes =
                InboxRoute.of(settings.own().inboxes(), top.in("inboxes"), builder, node.maxPayloadBytes());
        return database.map(it -> new RelayFile(it, pool, tenants, builder, node, cdc, http, inboxes, outlets));
    }
}
