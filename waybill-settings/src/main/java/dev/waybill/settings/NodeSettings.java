package dev.waybill.settings;

import dev.waybill.Retry;
import dev.waybill.WaybillBuilder;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;

/**
 * The settings at the top. The annotations are there only for the metadata that an IDE shows in a Spring application.
 *
 * @param schema Database schema of Waybill's tables. Default: the connection's.
 * @param prefix What the names of Waybill's tables and functions begin with. Default: waybill_.
 * @param validateOnly Whether to check the tables at the start, and not migrate them.
 * @param startPaused Whether to pause every subscription, for all nodes, before delivering: for after a restore.
 * @param pollInterval How often to look for work that no wake-up announced. Default: 1s.
 * @param drainTimeout How long a shutdown waits for running listeners. Default: 20s.
 * @param logRetention How long the log keeps events that are done. Stored with the tables, at first as 7d.
 * @param claimRetention How long a repeated id is recognised. Stored with the tables, at first as 7d.
 * @param maxPayloadBytes Largest payload, up to 16 MiB. Stored with the tables, at first as 1048576.
 * @param maxConnections How many of the pool's connections Waybill may hold. Default: three fifths, up to 10.
 * @param schemas Folder with one JSON Schema for each event type, such as classpath:schemas. Needs waybill-schema.
 * @param requireTenant Event types that are refused without a tenant, such as invoice.*, or * for all. Default: none.
 * @param subscriptions Relays to RabbitMQ, Kafka, webhooks and customers' endpoints, by name. The name is their identity in the database.
 * @param schedules Schedules of recurring events, by name. The name is their identity in the database.
 */
@ConfigurationProperties("waybill")
public record NodeSettings(
        @Nullable String schema,
        @Nullable String prefix,
        boolean validateOnly,
        boolean startPaused,
        @Nullable Duration pollInterval,
        @Nullable Duration drainTimeout,
        @Nullable Duration logRetention,
        @Nullable Duration claimRetention,
        @Nullable Integer maxPayloadBytes,
        @Nullable Integer maxConnections,
        @NestedConfigurationProperty @Nullable RetrySettings retry,
        @NestedConfigurationProperty @Nullable CdcSettings cdc,
        @Nullable String schemas,
        List<String> requireTenant,
        Map<String, SubscriptionSettings> subscriptions,
        Map<String, ScheduleSettings> schedules) {

    /**
     * Applies all but {@code cdc} and {@code schemas}, which need the host's login and its keyring.
     *
     * @return the subscriptions that the builder has been given, by name
     */
    public Map<String, Outlet> applyTo(WaybillBuilder builder, Place place) {
        place.in("schema").use(schema, builder::schema);
        place.in("prefix").use(prefix, builder::prefix);
        place.in("poll-interval").use(pollInterval, builder::pollInterval);
        place.in("drain-timeout").use(drainTimeout, builder::drainTimeout);
        place.in("log-retention").use(logRetention, builder::logRetention);
        place.in("claim-retention").use(claimRetention, builder::claimRetention);
        place.in("max-payload-bytes").use(maxPayloadBytes, builder::maxPayloadBytes);
        place.in("max-connections").use(maxConnections, builder::maxConnections);
        place.in("require-tenant").useEach(requireTenant, types -> builder.requireTenant(notASwitch(types)));
        schedules.forEach((name, schedule) ->
                schedule.applyTo(builder, name, place.in("schedules").entry(name)));
        if (validateOnly) {
            builder.validateOnly();
        }
        if (startPaused) {
            builder.startPaused();
        }
        Retry usual = retry == null ? Retry.DEFAULT : retry.over(Retry.DEFAULT, place.in("retry"));
        // External listeners keep their own number of attempts unless one is given.
        Retry external = retry != null && retry.attempts() != null
                ? usual
                : Retry.DEFAULT_EXTERNAL.withDelays(usual.firstDelay(), usual.maxDelay());
        builder.retry(usual, external);

        Map<String, Outlet> outlets = outlets(place.in("subscriptions"), usual, external);
        outlets.values().forEach(outlet -> builder.listener(outlet.subscriber()));
        return outlets;
    }

    /** As a pattern it would match no event, and so require nothing. */
    private static String notASwitch(String types) {
        if (types.matches("(?i)true|false|yes|no|on|off")) {
            throw new IllegalArgumentException("It takes event types. Give \"*\" for all, or leave it out for none.");
        }
        return types;
    }

    private Map<String, Outlet> outlets(Place place, Retry usual, Retry external) {
        Set<String> takenNames = new HashSet<>(subscriptions.keySet());
        Map<String, Outlet> outlets = new LinkedHashMap<>();
        subscriptions.forEach((name, subscription) -> subscription
                .outlet(
                        name,
                        place.entry(name),
                        subscription.callsOutside(place.entry(name)) ? external : usual,
                        takenNames)
                .ifPresent(outlet -> outlets.put(name, outlet)));
        return outlets;
    }
}
