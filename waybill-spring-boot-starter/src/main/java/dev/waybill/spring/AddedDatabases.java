package dev.waybill.spring;

import dev.waybill.TenantDatabases;
import dev.waybill.WaybillBuilder;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Remembers the tenants' databases that are added at run time, since a context that starts again has a new node. */
final class AddedDatabases implements TenantDatabases {

    private static final Logger log = LoggerFactory.getLogger(AddedDatabases.class);

    private final Supplier<TenantDatabases> current;
    private final Map<String, DataSource> added = new ConcurrentHashMap<>();

    AddedDatabases(Supplier<TenantDatabases> current) {
        this.current = current;
    }

    @Override
    public void add(String tenant, DataSource dataSource) {
        current.get().add(tenant, dataSource);
        added.put(tenant, dataSource);
    }

    @Override
    public boolean remove(String tenant) {
        boolean removed = current.get().remove(tenant);
        added.remove(tenant);
        return removed;
    }

    @Override
    public Set<String> tenants() {
        return current.get().tenants();
    }

    /** Call it after the customizers, which may know of these tenants by now, and then have the last word. */
    void addTo(WaybillBuilder builder) {
        added.forEach((tenant, dataSource) -> {
            try {
                builder.tenantDatabase(tenant, dataSource);
            } catch (IllegalArgumentException givenAlready) {
                log.debug("A customizer has given the tenant {} its database.", tenant);
            }
        });
    }
}
