package dev.waybill.internal.node;

import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.event.Payloads;
import dev.waybill.internal.inbox.InboxSettings;
import dev.waybill.internal.jdbc.PoolSize;
import dev.waybill.internal.recurring.Recurrence;
import dev.waybill.internal.store.TableNames;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.tenancy.Tenancy;
import dev.waybill.internal.testkit.ManualDelivery;
import dev.waybill.spi.ChangeFeed;
import dev.waybill.spi.EndpointTransport;
import dev.waybill.spi.Observer;
import dev.waybill.spi.PayloadRules;
import dev.waybill.spi.TransactionManager;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What the builder collected. Null stands for a default that depends on the database or the pool. */
public record Settings(
        DataSource dataSource,
        @Nullable DataSource wakeUpDataSource,
        @Nullable ChangeFeed changeFeed,
        TableNames names,
        boolean migrate,
        boolean publishOnly,
        boolean startPaused,
        List<Subscription> subscriptions,
        List<InboxSettings> inboxes,
        List<Recurrence> schedules,
        Payloads payloads,
        @Nullable PayloadRules rules,
        @Nullable KeyStore keyStore,
        List<Observer> observers,
        Tenancy tenancy,
        Map<String, DataSource> tenantDatabases,
        @Nullable TransactionManager transactionManager,
        boolean listenersOutsideJta,
        @Nullable ManualDelivery manualDelivery,
        @Nullable String source,
        @Nullable Integer maxPayloadBytes,
        @Nullable Duration logRetention,
        @Nullable Duration claimRetention,
        @Nullable Integer maxConnections,
        Duration pollInterval,
        Duration drainTimeout) {

    /** A database of its own for subjects' keys. Without a namespace it must be one that the installation uses already. */
    public record KeyStore(DataSource dataSource, @Nullable String namespace) {}

    EventTypes types() {
        return payloads.types();
    }

    /** Of the relays that go to endpoints, by each of their names. */
    Map<String, EndpointTransport> endpointTransports() {
        Map<String, EndpointTransport> transports = new HashMap<>();
        for (Subscription subscription : subscriptions) {
            EndpointTransport transport = subscription instanceof RelaySubscription relay ? relay.endpoints() : null;
            if (transport != null) {
                subscription.allNames().forEach(name -> transports.put(name, transport));
            }
        }
        return transports;
    }

    boolean isTenants() {
        return tenancy.isInATenantsDatabase();
    }

    /**
     * For a tenant's own database. No connection is kept there for wake-ups, its pool may be a small one, and it takes its
     * pauses from the node's own. Only that one has schedules.
     */
    Settings forTenant(String tenant, DataSource pool) {
        boolean fits =
                maxConnections != null && maxConnections <= PoolSize.of(pool).orElse(Integer.MAX_VALUE);
        return new Settings(
                pool,
                null,
                null,
                names,
                migrate,
                publishOnly,
                false,
                subscriptions,
                inboxes,
                List.of(),
                payloads,
                rules,
                keyStore,
                observers,
                tenancy.inDatabaseOf(tenant),
                Map.of(),
                transactionManager,
                listenersOutsideJta,
                manualDelivery,
                source,
                maxPayloadBytes,
                logRetention,
                claimRetention,
                fits ? maxConnections : null,
                pollInterval,
                drainTimeout);
    }
}
