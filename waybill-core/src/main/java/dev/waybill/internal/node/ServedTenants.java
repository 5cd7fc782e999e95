package dev.waybill.internal.node;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.SetupException;
import dev.waybill.Status;
import dev.waybill.TenantDatabases;
import dev.waybill.WaybillException;
import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.SharedThreads;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.inbox.Inboxes;
import dev.waybill.internal.manual.ManualDatabase;
import dev.waybill.internal.manual.ManualNode;
import dev.waybill.internal.operations.OtherDatabases;
import dev.waybill.internal.operations.StoredOperations;
import dev.waybill.internal.testkit.ManualDelivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The tenants' own databases that a node serves. */
final class ServedTenants implements TenantDatabases, Inboxes.Elsewhere, OtherDatabases {

    private static final Logger log = LoggerFactory.getLogger(ServedTenants.class);
    private static final String THE_NODES_OWN = "";

    private final Settings settings;
    private final Allowances allowances;
    private final ServedDatabase own;
    private final SharedThreads threads = new SharedThreads();
    private final Loop pauseWatch = threads.loop("pauses", this::watchPauses);
    private final Map<String, TenantDatabase> byTenant = new ConcurrentHashMap<>();

    /** By the databases' identities. */
    private final Map<String, String> owners = new ConcurrentHashMap<>();

    /** If it is there, it does all the work on the test's thread. */
    private final @Nullable ManualNode underTest;

    private boolean delivers;
    private boolean stopped;

    ServedTenants(Settings settings, Allowances allowances, ServedDatabase own) {
        this.settings = settings;
        this.allowances = allowances;
        this.own = own;
        owners.put(own.identity, THE_NODES_OWN);
        settings.tenancy().keepOut(byTenant.keySet());
        if (!settings.tenantDatabases().isEmpty() && settings.manualDelivery() == null) {
            own.tenantWork.admitAtStart(settings.tenantDatabases().keySet());
        }
        settings.tenantDatabases().forEach(this::put);
        ManualDelivery test = settings.manualDelivery();
        if (test == null) {
            underTest = null;
            byTenant.values().forEach(TenantDatabase::start);
        } else {
            underTest = new ManualNode(
                    settings.types(),
                    manual(own),
                    () -> new TreeMap<>(byTenant).values().stream().map(each -> manual(each.ready())));
            test.attach(underTest);
        }
    }

    @Override
    public void add(String tenant, DataSource dataSource) {
        if (!has(Names.tenant(tenant))) {
            own.tenantWork.requireNothingOwed(tenant);
        }
        TenantDatabase database = put(tenant, required("dataSource", dataSource));
        try {
            if (underTest != null) {
                underTest.added(manual(database.ready()));
            }
            database.followPauses();
            own.tenantWork.noteMoved(tenant);
        } catch (RuntimeException | Error e) {
            remove(tenant);
            throw e;
        }
        if (underTest == null) {
            database.start();
        }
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
    public void followPauses(String tenant) {
        TenantDatabase database = byTenant.get(tenant);
        if (database != null) {
            database.followPauses();
        }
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
        if (underTest != null) {
            return;
        }
        delivers = true;
        byTenant.values().forEach(TenantDatabase::startDelivery);
        if (!byTenant.isEmpty()) {
            pauseWatch.start();
        }
    }

    /** They drain side by side, and while the caller drains the node's own. */
    synchronized CompletableFuture<Void> drain(Duration timeout) {
        stopped = true;
        pauseWatch.cancel();
        byTenant.values().forEach(TenantDatabase::beginStop);
        return onEach(database -> database.drain(timeout));
    }

    void close() {
        onEach(TenantDatabase::close).join();
        threads.stop();
    }

    /** The command and other nodes pause too, and may not reach this node's tenants. */
    private long watchPauses() {
        if (byTenant.isEmpty()) {
            return Long.MAX_VALUE;
        }
        try {
            Map<String, Boolean> pauses = own.tenantWork.pauses();
            byTenant.values().forEach(database -> database.notice(pauses));
        } catch (RuntimeException | Error e) {
            log.debug("Could not read the pauses. The node's health tells of its own database.", e);
        }
        return settings.pollInterval().toNanos();
    }

    private CompletableFuture<Void> onEach(Consumer<TenantDatabase> work) {
        return CompletableFuture.allOf(byTenant.values().stream()
                .map(database -> CompletableFuture.runAsync(() -> work.accept(database), threads.atOnce()))
                .toArray(CompletableFuture<?>[]::new));
    }

    private synchronized TenantDatabase put(String tenant, DataSource dataSource) {
        if (stopped) {
            throw new IllegalStateException("This Waybill node has stopped delivering, and takes no further database.");
        }
        if (byTenant.containsKey(tenant)) {
            throw new IllegalArgumentException(
                    "The tenant " + Text.quote(tenant) + " has a database already. Remove that first.");
        }
        Settings its = settings.forTenant(tenant, dataSource);
        TenantDatabase database = new TenantDatabase(
                tenant,
                dataSource,
                () -> new ServedDatabase(its, threads, allowances, identity -> claim(identity, tenant, dataSource)),
                own.tenantWork,
                threads);
        byTenant.put(tenant, database);
        if (delivers) {
            database.startDelivery();
            pauseWatch.start();
            pauseWatch.wake();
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

    private static ManualDatabase manual(ServedDatabase database) {
        return Objects.requireNonNull(database.jobs.manual);
    }

    private static WaybillException gone(String tenant) {
        return new WaybillException(
                "This node no longer serves the database of the tenant " + Text.quote(tenant) + ".");
    }
}
