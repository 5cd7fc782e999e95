package dev.waybill;

import java.util.Set;
import javax.sql.DataSource;

/**
 * The databases of the tenants that have their own. The node publishes, takes in and delivers such a tenant's events there,
 * on threads that all these databases share. Other tenants' events stay in the node's own database.
 *
 * <p>The list is not stored. Give every node the same tenants, at its start with {@link WaybillBuilder#tenantDatabase}.
 */
public interface TenantDatabases {

    /**
     * Migrates or checks the tenant's database, registers the listeners there, and serves it. What is paused in the node's own
     * database is paused there. If that fails, nothing is added.
     *
     * @param dataSource the tenant's own pool, and not one that routes
     * @throws IllegalArgumentException if the tenant has a database already
     * @throws SetupException if this node serves that database already, if it does not fit the settings, or if the node's
     *     own database still owes the tenant events
     * @throws WaybillException if it cannot be reached
     */
    void add(String tenant, DataSource dataSource);

    /**
     * Stops serving the tenant's database, as {@link Waybill#close} would. Its events stay there, and its data source is left
     * open. False if the tenant had none.
     */
    boolean remove(String tenant);

    /** The tenants that have a database now, whether or not it can be reached. */
    Set<String> tenants();
}
