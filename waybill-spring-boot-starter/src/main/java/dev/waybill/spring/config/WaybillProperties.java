package dev.waybill.spring.config;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;

/**
 * The names under {@code waybill}, which are those of the relay's file. {@link PropertyReader} fills it; the annotation
 * is there for the IDE's metadata. It is never a bean, since it holds secrets.
 *
 * @param enabled Whether to run Waybill. Default: true.
 * @param schema Database schema of Waybill's tables. Default: the connection's.
 * @param prefix What the names of Waybill's tables and functions begin with. Default: waybill_.
 * @param validateOnly Whether to check the tables at the start, and not migrate them.
 * @param publishOnly Whether this node leaves delivery to other nodes.
 * @param startPaused Whether to pause every subscription, for all nodes, before delivering: for after a restore.
 * @param source Source of this node's events. Default: the installation's own, which is stored with its tables.
 * @param pollInterval How often to look for work that no wake-up announced. Default: 1s.
 * @param drainTimeout How long a shutdown waits for running listeners. Default: 20s.
 * @param logRetention How long the log keeps events that are done. Stored with the tables, at first as 7d.
 * @param claimRetention How long a repeated id is recognised. Stored with the tables, at first as 7d.
 * @param maxPayloadBytes Largest payload, up to 16 MiB. Stored with the tables, at first as 1048576.
 * @param maxConnections How many of the pool's connections Waybill may hold. Default: three fifths, up to 10.
 * @param schemas Folder with one JSON Schema for each event type, such as classpath:schemas. Needs waybill-schema.
 * @param keyring File with the keys for sealed fields, or the keyring's own text. Needs waybill-schema.
 * @param subscriptions Relays to RabbitMQ, Kafka and webhooks, by name. The name is their identity in the database.
 * @param inboxes Inboxes for messages from other services, by name.
 */
@ConfigurationProperties("waybill")
record WaybillProperties(
        @Nullable Boolean enabled,
        @Nullable String schema,
        @Nullable String prefix,
        boolean validateOnly,
        boolean publishOnly,
        boolean startPaused,
        @Nullable String source,
        @Nullable Duration pollInterval,
        @Nullable Duration drainTimeout,
        @Nullable Duration logRetention,
        @Nullable Duration claimRetention,
        @Nullable Integer maxPayloadBytes,
        @Nullable Integer maxConnections,
        @NestedConfigurationProperty @Nullable RetryProperties retry,
        @NestedConfigurationProperty @Nullable CdcProperties cdc,
        @Nullable String schemas,
        @Nullable String keyring,
        Map<String, SubscriptionProperties> subscriptions,
        Map<String, InboxProperties> inboxes) {}
