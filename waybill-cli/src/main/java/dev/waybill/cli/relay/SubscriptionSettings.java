package dev.waybill.cli.relay;

import dev.waybill.ExternalListener;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.StartFrom;
import dev.waybill.Subscriber;
import dev.waybill.cli.config.Section;
import dev.waybill.cli.config.Value;
import dev.waybill.spi.Destination;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The {@code subscriptions} section. */
final class SubscriptionSettings {

    private final Retry relayRetry;
    private final Retry webhookRetry;
    private final Set<String> takenNames;

    private SubscriptionSettings(Retry relayRetry, Retry webhookRetry, Set<String> names) {
        this.relayRetry = relayRetry;
        this.webhookRetry = webhookRetry;
        this.takenNames = new HashSet<>(names);
    }

    static Map<String, Outlet> read(Value value, Value nodeRetry) {
        Section given = retrySection(nodeRetry);
        Retry relayRetry = retry(nodeRetry, given, Retry.DEFAULT);
        Retry webhookRetry = given.get("attempts").isGiven()
                ? relayRetry
                : Retry.DEFAULT_EXTERNAL.withDelays(relayRetry.firstDelay(), relayRetry.maxDelay());
        Map<String, Value> entries = value.entries();
        if (value.isGiven() && entries.isEmpty()) {
            value.wrong("Give at least one subscription, as a name with its settings below it.");
        }
        SubscriptionSettings reader = new SubscriptionSettings(relayRetry, webhookRetry, entries.keySet());
        Map<String, Outlet> outlets = new LinkedHashMap<>();
        entries.forEach((name, entry) -> reader.subscription(name, entry).ifPresent(it -> outlets.put(name, it)));
        return outlets;
    }

    private static Section retrySection(Value value) {
        return value.section("attempts", "first-delay", "max-delay");
    }

    /** What the section leaves out is inherited. */
    private static Retry retry(Value value, Section retry, Retry inherited) {
        Retry attempts = retry.get("attempts")
                .number()
                .map(count -> new Retry(count, inherited.firstDelay(), inherited.maxDelay()))
                .orElse(inherited);
        Duration first = retry.get("first-delay").duration().orElse(inherited.firstDelay());
        Duration max = retry.get("max-delay").duration().orElse(inherited.maxDelay());
        return value.carrying(attempts).map(it -> it.withDelays(first, max)).orElse(attempts);
    }

    private Optional<Outlet> subscription(String given, Value value) {
        Section settings = value.section(
                "types",
                "webhook",
                "rabbitmq",
                "kafka",
                "start-from",
                "retry",
                "timeout",
                "max-outage",
                "unordered",
                "formerly",
                "include-incoming",
                "lanes",
                "concurrency",
                "rate-limit",
                "expire-after",
                "lease",
                "park-when-unsure");
        String name = value.carrying(given).use(Relay::named) ? given : "unnamed";
        Relay relay = Relay.named(name);
        String[] types = settings.required("types").list().stream()
                .flatMap(type -> type.text().tap(relay::types).optional().stream())
                .toArray(String[]::new);

        settings.requireOneOf("webhook", "rabbitmq", "kafka");
        Optional<Outlet> outlet;
        if (settings.get("webhook").isGiven()) {
            settings.refuse("It is for brokers. A webhook has concurrency.", "lanes");
            outlet = Optional.of(WebhookSettings.read(name, types, settings));
        } else {
            outlet = toBroker(relay, settings);
        }
        shared(outlet.<Subscriber<?>>map(Outlet::subscriber).orElse(relay), settings);
        return outlet;
    }

    private static Optional<Outlet> toBroker(Relay relay, Section settings) {
        settings.get("timeout").duration().use(relay::timeout);
        settings.get("max-outage").duration().use(relay::maxOutage);
        settings.get("lanes").number().use(relay::lanes);
        if (settings.get("include-incoming").isOn()) {
            relay.includeIncoming();
        }
        Value rabbit = settings.get("rabbitmq");
        Value kafka = settings.get("kafka");
        if (!rabbit.isGiven() && !kafka.isGiven()) {
            return Optional.empty();
        }
        settings.refuse(
                "It is only for webhooks.", "concurrency", "rate-limit", "expire-after", "lease", "park-when-unsure");
        Optional<Destination> destination = rabbit.isGiven() ? RabbitSettings.read(rabbit) : KafkaSettings.read(kafka);
        return destination.map(it -> Outlet.to(it, relay.to(it)));
    }

    private void shared(Subscriber<?> subscriber, Section settings) {
        settings.get("start-from").text().map(SubscriptionSettings::startFrom).use(subscriber::startFrom);
        Value own = settings.get("retry");
        subscriber.retry(
                retry(own, retrySection(own), subscriber instanceof ExternalListener ? webhookRetry : relayRetry));
        if (settings.get("unordered").isOn()) {
            subscriber.unordered();
        }
        for (Value former : settings.get("formerly").list()) {
            former.text().use(name -> {
                subscriber.formerly(name);
                if (!takenNames.add(name)) {
                    throw new IllegalArgumentException("Another subscription has this name, or had it formerly.");
                }
            });
        }
    }

    private static StartFrom startFrom(String text) {
        try {
            return switch (text.strip().toLowerCase(Locale.ROOT)) {
                case "beginning" -> StartFrom.beginning();
                case "now" -> StartFrom.now();
                default ->
                    StartFrom.time(OffsetDateTime.parse(text.strip().replaceFirst(" ", "T"))
                            .toInstant());
            };
        } catch (DateTimeParseException quotesTheText) {
            throw new IllegalArgumentException(
                    "Give beginning, now, or a time with its zone, such as 2026-01-31T09:00:00Z.");
        }
    }
}
