package dev.waybill.spring.config;

import dev.waybill.ExternalListener;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.StartFrom;
import dev.waybill.Subscriber;
import dev.waybill.WaybillBuilder;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.springframework.core.io.ResourceLoader;

/** Makes the relays under {@code waybill.subscriptions}. */
final class SubscriptionSettings {

    private final ResourceLoader application;
    private final Retry relayRetry;
    private final Retry webhookRetry;

    SubscriptionSettings(ResourceLoader application, Retry relayRetry, Retry webhookRetry) {
        this.application = application;
        this.relayRetry = relayRetry;
        this.webhookRetry = webhookRetry;
    }

    void addAll(Place place, Map<String, SubscriptionProperties> subscriptions, WaybillBuilder builder) {
        Set<String> taken = new HashSet<>(subscriptions.keySet());
        subscriptions.forEach((name, properties) -> {
            Place entry = place.entry(name);
            entry.make(name, Relay::named).ifPresent(relay -> {
                Subscriber<?> subscriber = subscriber(entry, name, relay, properties);
                shared(entry, properties, subscriber);
                builder.listener(subscriber);
            });
            if (!properties.formerly().stream().allMatch(taken::add)) {
                entry.in("formerly").wrong("Another subscription has this name, or had it formerly.");
            }
        });
    }

    /** After a mistake it is the bare relay, on which the shared properties are still checked. */
    private Subscriber<?> subscriber(Place place, String name, Relay relay, SubscriptionProperties properties) {
        place.require("types");
        place.in("types").use(properties.types().toArray(String[]::new), relay::types);
        if (!place.requireOneOf("webhook", "rabbitmq", "kafka")) {
            return relay;
        }
        if (!place.has("webhook")) {
            return toBroker(place, relay, properties);
        }
        place.refuse("It is for brokers. A webhook has concurrency.", "lanes");
        WebhookProperties webhook = properties.webhook();
        return webhook != null && Artifact.WEBHOOK.requiredBy(place.in("webhook"), application)
                ? WebhookSettings.listener(place, name, properties, webhook, application)
                : relay;
    }

    private Relay toBroker(Place place, Relay relay, SubscriptionProperties properties) {
        place.refuse(
                "It is only for webhooks.", "concurrency", "rate-limit", "expire-after", "lease", "park-when-unsure");
        place.in("lanes").use(properties.lanes(), relay::lanes);
        place.in("timeout").use(properties.timeout(), relay::timeout);
        place.in("max-outage").use(properties.maxOutage(), relay::maxOutage);
        if (properties.includeIncoming()) {
            relay.includeIncoming();
        }
        RabbitProperties rabbit = properties.rabbitmq();
        if (rabbit != null && Artifact.RABBITMQ.requiredBy(place.in("rabbitmq"), application)) {
            new RabbitSettings(place.in("rabbitmq"), rabbit, application)
                    .destination()
                    .ifPresent(relay::to);
        }
        KafkaProperties kafka = properties.kafka();
        if (kafka != null && Artifact.KAFKA.requiredBy(place.in("kafka"), application)) {
            new KafkaSettings(place.in("kafka"), kafka, application)
                    .destination()
                    .ifPresent(relay::to);
        }
        return relay;
    }

    private void shared(Place place, SubscriptionProperties properties, Subscriber<?> subscriber) {
        place.in("start-from").use(properties.startFrom(), text -> subscriber.startFrom(startFrom(text.strip())));
        Retry inherited = subscriber instanceof ExternalListener ? webhookRetry : relayRetry;
        place.in("retry").use(properties.retry(), retry -> subscriber.retry(retry.over(inherited)));
        properties.formerly().forEach(former -> place.in("formerly").use(former, subscriber::formerly));
        if (properties.unordered()) {
            subscriber.unordered();
        }
    }

    private static StartFrom startFrom(String text) {
        if (text.equalsIgnoreCase("beginning")) {
            return StartFrom.beginning();
        }
        if (text.equalsIgnoreCase("now")) {
            return StartFrom.now();
        }
        try {
            return StartFrom.time(Instant.from(OffsetDateTime.parse(text.replace(' ', 'T'))));
        } catch (DateTimeParseException notATime) {
            throw new IllegalArgumentException(
                    "Give beginning, now, or a time with its zone, such as 2026-01-31T09:00:00Z.");
        }
    }
}
