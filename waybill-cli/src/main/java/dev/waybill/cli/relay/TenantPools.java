package dev.waybill.cli.relay;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.Database;
import dev.waybill.cli.config.YamlPlace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** The databases of the {@code tenant-databases} section, with a pool for each that opens when it is first used. */
final class TenantPools implements AutoCloseable {

    private final Map<String, Database> databases = new LinkedHashMap<>();
    private final List<HikariDataSource> pools = new ArrayList<>();

    /** Each pool would otherwise keep a thread for this. */
    private final ScheduledExecutorService housekeeper = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "waybill-tenant-pools");
        thread.setDaemon(true);
        return thread;
    });

    private TenantPools() {}

    /** Gives the builder each tenant's pool. Nothing connects. */
    static TenantPools of(
            Map<String, DatabaseSettings> settings,
            YamlPlace section,
            Map<String, String> environment,
            Optional<Database> nodes,
            WaybillBuilder builder) {
        TenantPools tenants = new TenantPools();
        // The node finds this out too, but only once it has connected, and it would go on without the tenant.
        Map<Map<String, String>, String> users = new HashMap<>();
        nodes.ifPresent(database -> users.put(database.asEnvironment(), "the node's own"));
        settings.forEach((tenant, given) -> {
            YamlPlace place = section.in(tenant);
            given.ofTenant(place, environment).ifPresent(database -> {
                String other = users.putIfAbsent(database.asEnvironment(), "that of " + tenant);
                if (other != null) {
                    place.wrong("It is the same database as " + other + ". List only tenants that have their own.");
                }
                place.use(tenant, name -> builder.tenantDatabase(name, tenants.add(name, database)));
            });
        });
        return tenants;
    }

    /** By tenant, in the file's order. */
    Map<String, Database> databases() {
        return databases;
    }

    @Override
    public void close() {
        pools.forEach(HikariDataSource::close);
        housekeeper.shutdownNow();
    }

    private HikariDataSource add(String tenant, Database database) {
        HikariDataSource pool = new HikariDataSource();
        Pools.aim(pool, database);
        Pools.sizeForTenant(pool);
        pool.setScheduledExecutor(housekeeper);
        databases.put(tenant, database);
        pools.add(pool);
        return pool;
    }
}
