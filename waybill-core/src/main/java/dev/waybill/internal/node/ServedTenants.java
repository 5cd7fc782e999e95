package dev.waybill.internal.node;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.SetupException;
import dev.waybill.Status;
import dev.waybill.TenantDatabases;
import dev.waybill.WaybillException;
import dev.waybill.internal.background.SharedThreads;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.inbox.Inboxes;
import dev.waybill.internal.operations.OtherDatabases;
import dev.waybill.internal.operations.StoredOperations;
import dev.waybill.internal.subscription.ExternalSubscription;
import dev.waybill.internal.subscription.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The tenants' own databases that a node serves. */
final class ServedTenants implements TenantDatabases, Inboxes.Elsewhere, OtherDatabases {

    private static final String THE_NODES_OWN = "";

    private final Settings settings;
    private final Allowances allowances;
    private final ServedDatabase own;
    private final SharedThreads threads = new SharedThreads();
    private final Map<String, TenantDatabase> byTenant = new ConcurrentHashMap<>();

    /** By the databases' identities. */
    private final Map<String, String> owners = new ConcurrentHashMap<>();

    private boolean delivers;
    private boolean stopped;

    ServedTenants(Settings settings, Allowances allowances, ServedDatabase own) {
        this.settings = settings;
        this.allowances = allowances;
        this.own = own;
        owners.put(own.identity, THE_NODES_OWN);
        settings.tenancy().keepOut(byTenant.keySet());
        settings.tenantDatabases().forEach((tenant, dataSource) -> put(tenant, dataSource, settings.startPaused()));
        byTenant.values().forEach(TenantDatabase::start);
    }

    /** Refuses what cannot hold across databases. */
    static void requireFit(Settings settings) {
        if (settings.manualDelivery() != null) {
            throw new SetupException(
                    "The test kit serves one database. Leave the tenants' databases out in tests, and their"
                            + " events go to the node's own.");
        }
        settings.subscriptions().forEach(subscription -> {
            if (subscription instanceof ExternalSubscription listener
                    && !listener.totalLimit().equals(Limit.NONE)) {
                throw new SetupException(
                        "The listener " + listener.name() + " has a total limit, which nodes keep through"
                                + " one database, and so cannot keep across tenants' own. Limit each node, or each tenant.");
            }
        });
    }

    @Override
    public void add(String tenant, DataSource dataSource) {
        requireFit(settings);
        if (!has(Names.tenant(tenant))) {
            requireNothingOwed(tenant);
        }
        TenantDatabase database = put(tenant, required("dataSource", dataSource), false);
        try {
            database.ready();
        } catch (RuntimeException | Error e) {
            remove(tenant);
            throw e;
        }
        database.start();
    }

    @Override
    public boolean remove(String tenant) {
        TenantDatabase database = byTenant.get(required("tenant", tenant));
        if (database == null) {
            return false;
        }
        // It stays listed while its listeners drain, so that what they publish still goes to it.
        Uninterrupted.run(() -> {
            database.beginStop();
            database.drain(settings.drainTimeout());
            database.close();
        });
        synchronized (this) {
            boolean removed = byTenant.remove(tenant, database);
            if (removed) {
                owners.values().remove(tenant);
            }
            return removed;
        }
    }

    @Override
    public Set<String> tenants() {
        return Collections.unmodifiableSet(new TreeSet<>(byTenant.keySet()));
    }

    @Override
    public boolean isEmpty() {
        return byTenant.isEmpty();
    }

    @Override
    public boolean has(String tenant) {
        return byTenant.containsKey(tenant);
    }

    /** Null if the tenant has no database of its own. */
    @Nullable
    ServedDatabase find(@Nullable String tenant) {
        TenantDatabase database = tenant == null ? null : byTenant.get(tenant);
        return database == null ? null : database.ready();
    }

    @Override
    public Inboxes inboxesOf(String tenant) {
        return require(tenant).inboxes;
    }

    @Override
    public StoredOperations operationsOf(String tenant) {
        return require(tenant).operations;
    }

    @Override
    public Map<String, CompletableFuture<Status>> statuses() {
        Map<String, CompletableFuture<Status>> statuses = new TreeMap<>();
        byTenant.forEach((tenant, database) -> statuses.put(tenant, database.status()));
        return statuses;
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        new TreeMap<>(byTenant)
                .forEach((tenant, database) ->
                        database.problems().forEach(problem -> problems.add("Tenant " + tenant + ": " + problem)));
        return problems;
    }

    synchronized void startDelivery() {
        delivers = true;
        byTenant.values().forEach(TenantDatabase::startDelivery);
    }

    /** They drain side by side, and while the caller drains the node's own. */
    synchronized CompletableFuture<Void> drain(Duration timeout) {
        stopped = true;
        byTenant.values().forEach(TenantDatabase::beginStop);
        return onEach(database -> database.drain(timeout));
    }

    void close() {
        onEach(TenantDatabase::close).join();
        threads.stop();
    }

    /** Its new events would overtake these. FAILED ones, and what waits behind them, already ask for a person. */
    private void requireNothingOwed(String tenant) {
        for (Status.Subscription each :
                own.operations.forTenant(tenant).status().subscriptions()) {
            if (each.backlog() > (each.failed() > 0 ? each.waiting() : 0)) {
                throw new SetupException("The node's own database still owes " + each.name() + " events of the tenant "
                        + Text.quote(tenant) + ". Let it catch up there before it gets a database of its own.");
            }
        }
    }

    private CompletableFuture<Void> onEach(Consumer<TenantDatabase> work) {
        return CompletableFuture.allOf(byTenant.values().stream()
                .map(database -> CompletableFuture.runAsync(() -> work.accept(database), threads.atOnce()))
                .toArray(CompletableFuture<?>[]::new));
    }

    private synchronized TenantDatabase put(String tenant, DataSource dataSource, boolean paused) {
        if (stopped) {
            throw new IllegalStateException("This Waybill node has stopped delivering, and takes no further database.");
        }
        if (byTenant.containsKey(tenant)) {
            throw new IllegalArgumentException(
                    "The tenant " + Text.quote(tenant) + " has a database already. Remove that first.");
        }
        Settings its = settings.forTenant(tenant, dataSource, paused);
        TenantDatabase database = new TenantDatabase(
                tenant,
                dataSource,
                () -> new ServedDatabase(its, threads, allowances, identity -> claim(identity, tenant, dataSource)),
                threads);
        byTenant.put(tenant, database);
        if (delivers) {
            database.startDelivery();
        }
        return database;
    }

    /** The tenant may have been removed while its database was being prepared. */
    private synchronized void claim(String identity, String tenant, DataSource dataSource) {
        TenantDatabase listed = byTenant.get(tenant);
        if (listed == null || !listed.dataSource.equals(dataSource)) {
            throw gone(tenant);
        }
        String owner = owners.putIfAbsent(identity, tenant);
        if (owner != null && !owner.equals(tenant)) {
            throw new SetupException("The data source of the tenant " + Text.quote(tenant) + " leads to "
                    + (owner.equals(THE_NODES_OWN) ? "the node's own database" : "the database of " + Text.quote(owner))
                    + ", or to a copy under the same name. Give it a database of its own. Tenants that share the node's"
                    + " need not be added.");
        }
    }

    private ServedDatabase require(String tenant) {
        ServedDatabase database = find(tenant);
        if (database == null) {
            throw gone(tenant);
        }
        return database;
    }

    private static WaybillException gone(String tenant) {
        return new WaybillException(
                "This node no longer serves the database of the tenant " + Text.quote(tenant) + ".");
    }
}
