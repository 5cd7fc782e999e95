package dev.waybill.settings;

import dev.waybill.ExternalListener;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.StartFrom;
import dev.waybill.Subscriber;
import dev.waybill.spi.Destination;
import dev.waybill.webhook.Webhook;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A relay to one of RabbitMQ, Kafka, a webhook and customers' endpoints.
 *
 * @param types Event types to send, such as invoice.paid or invoice.*.
 * @param startFrom Which earlier events a new subscription gets: beginning, now, or a time with its zone.
 * @param timeout How long a batch or a webhook's call may take. Default: 30s for brokers, 20s for a webhook, 15s for endpoints.
 * @param maxOutage How long an outage spends no attempts. Default: for ever.
 * @param unordered Whether a key's later events may pass one that is failing.
 * @param formerly Earlier names of this subscription, whose progress it takes over.
 * @param includeIncoming Whether to also send events that came in through an inbox.
 * @param lanes How many batches may be on their way to a broker at once. Default: 4.
 * @param concurrency How many calls to a webhook a node runs at once, or how many each endpoint gets at once.
 * @param totalConcurrency How many calls to a webhook all nodes together run at once. Default: no limit.
 * @param tenantConcurrency How many calls to a webhook all nodes together run at once for one tenant. Default: no limit.
 * @param expireAfter Age at which an event is no longer sent to a webhook. Default: never.
 * @param lease How long a dead node keeps a call to a webhook from the others. By default it outlasts the timeout.
 * @param parkWhenUnsure Whether a call to a webhook whose outcome is unknown is FAILED, and not repeated.
 */
public record SubscriptionSettings(
        List<String> types,
        @Nullable WebhookSettings webhook,
        @Nullable EndpointsSettings endpoints,
        @Nullable RabbitSettings rabbitmq,
        @Nullable KafkaSettings kafka,
        @Nullable String startFrom,
        @Nullable RetrySettings retry,
        @Nullable Duration timeout,
        @Nullable Duration maxOutage,
        boolean unordered,
        List<String> formerly,
        boolean includeIncoming,
        @Nullable Integer lanes,
        @Nullable Integer concurrency,
        @Nullable RateLimit rateLimit,
        @Nullable Integer totalConcurrency,
        @Nullable RateLimit totalRateLimit,
        @Nullable Integer tenantConcurrency,
        @Nullable RateLimit tenantRateLimit,
        @Nullable Duration expireAfter,
        @Nullable Duration lease,
        boolean parkWhenUnsure) {

    /**
     * A limit on the calls to a webhook: a node's, all nodes', or each tenant's.
     *
     * @param calls How many calls may start in each period.
     * @param per The period.
     */
    public record RateLimit(
            @Nullable Integer calls, @Nullable Duration per) {

        static void apply(Place place, @Nullable RateLimit given, BiConsumer<Integer, Duration> setter) {
            place.use(given, limit -> {
                place.require("calls", "per");
                if (limit.calls != null && limit.per != null) {
                    setter.accept(limit.calls, limit.per);
                }
            });
        }
    }

    /**
     * Empty only after a mistake.
     *
     * @param takenNames those of all subscriptions, to which this one's former names are added
     */
    Optional<Outlet> outlet(String givenName, Place place, Retry inherited, Set<String> takenNames) {
        String name = place.use(givenName, Relay::named) ? givenName : "unnamed";
        // A relay checks the settings that all kinds share, also where no transport can be made.
        Relay relay = Relay.named(name);
        place.require("types");
        List<String> validTypes = place.in("types").useEach(types, relay::types);
        Optional<Outlet> outlet = Optional.empty();
        if (place.requireOneOf("webhook", "endpoints", "rabbitmq", "kafka")) {
            outlet = place.has("webhook")
                    ? toWebhook(name, validTypes, place)
                    : place.has("endpoints") ? toEndpoints(relay, place) : toBroker(relay, place);
        }
        Subscriber<?> subscriber = outlet.isPresent() ? outlet.get().subscriber() : relay;
        place.in("start-from").use(startFrom, text -> subscriber.startFrom(start(text.strip())));
        place.in("retry").use(retry, own -> subscriber.retry(own.over(inherited, place.in("retry"))));
        place.in("formerly").useEach(formerly, former -> {
            subscriber.formerly(former);
            if (!takenNames.add(former)) {
                throw new IllegalArgumentException("Another subscription has this name, or had it formerly.");
            }
        });
        if (unordered) {
            subscriber.unordered();
        }
        return outlet;
    }

    boolean callsOutside(Place place) {
        return place.has("webhook") || place.has("endpoints");
    }

    private void applyTo(Relay relay, Place place) {
        place.refuse(
                place.has("endpoints") ? "It is only for a single webhook." : "It is only for webhooks.",
                "rate-limit",
                "total-concurrency",
                "total-rate-limit",
                "tenant-concurrency",
                "tenant-rate-limit",
                "expire-after",
                "lease",
                "park-when-unsure");
        place.in("lanes").use(lanes, relay::lanes);
        if (includeIncoming) {
            relay.includeIncoming();
        }
    }

    private Optional<Outlet> toEndpoints(Relay relay, Place place) {
        applyTo(relay, place);
        place.refuse("Endpoints have give-up-after.", "max-outage");
        return endpoints == null || !Artifact.WEBHOOK.requiredBy(place.in("endpoints"))
                ? Optional.empty()
                : Optional.of(endpoints.outlet(relay, timeout, concurrency, place));
    }

    private Optional<Outlet> toBroker(Relay relay, Place place) {
        place.refuse("It is only for webhooks.", "concurrency");
        applyTo(relay, place);
        place.in("timeout").use(timeout, relay::timeout);
        place.in("max-outage").use(maxOutage, relay::maxOutage);
        Optional<Destination> destination = Optional.empty();
        if (rabbitmq != null && Artifact.RABBITMQ.requiredBy(place.in("rabbitmq"))) {
            destination = rabbitmq.destination(place.in("rabbitmq"));
        } else if (kafka != null && Artifact.KAFKA.requiredBy(place.in("kafka"))) {
            destination = kafka.destination(place.in("kafka"));
        }
        return destination.map(it -> Outlet.to(it, relay.to(it)));
    }

    private Optional<Outlet> toWebhook(String name, List<String> validTypes, Place place) {
        place.refuse("It is for brokers. A webhook has concurrency.", "lanes");
        if (webhook == null || !Artifact.WEBHOOK.requiredBy(place.in("webhook"))) {
            return Optional.empty();
        }
        Webhook endpoint = webhook.endpoint(place.in("webhook"));
        place.in("timeout").use(timeout, endpoint::timeout);
        if (includeIncoming) {
            endpoint.includeIncoming();
        }
        ExternalListener listener = webhook.listener(endpoint, name, validTypes, place.in("webhook"));
        place.in("concurrency").use(concurrency, listener::concurrency);
        place.in("max-outage").use(maxOutage, listener::maxOutage);
        place.in("expire-after").use(expireAfter, listener::expireAfter);
        place.in("lease").use(lease, listener::lease);
        place.in("total-concurrency").use(totalConcurrency, listener::totalConcurrency);
        place.in("tenant-concurrency").use(tenantConcurrency, listener::tenantConcurrency);
        RateLimit.apply(place.in("rate-limit"), rateLimit, listener::rateLimit);
        RateLimit.apply(place.in("total-rate-limit"), totalRateLimit, listener::totalRateLimit);
        RateLimit.apply(place.in("tenant-rate-limit"), tenantRateLimit, listener::tenantRateLimit);
        if (parkWhenUnsure) {
            listener.parkWhenUnsure();
        }
        return Optional.of(new Outlet(listener, endpoint.toString(), endpoint::check));
    }

    /** Reads start-from, which listeners' annotations have too. */
    public static StartFrom start(String text) {
        try {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "beginning" -> StartFrom.beginning();
                case "now" -> StartFrom.now();
                default ->
                    StartFrom.time(OffsetDateTime.parse(text.replace(' ', 'T')).toInstant());
            };
        } catch (DateTimeParseException quotesTheText) {
            throw new IllegalArgumentException(
                    "Give beginning, now, or a time with its zone, such as 2026-01-31T09:00:00Z.");
        }
    }
}
