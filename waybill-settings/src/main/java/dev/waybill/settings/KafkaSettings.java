package dev.waybill.settings;

import dev.waybill.kafka.Kafka;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka cluster, and what a subscription sends to or an inbox reads there.
 *
 * @param servers Bootstrap servers, each as host:port.
 * @param properties Settings of Kafka's client, such as compression.type.
 * @param topic For a subscription: a template, such as events.{module}.
 * @param group For an inbox: the consumer group.
 * @param topics For an inbox: the topics to read.
 * @param skipTombstones For an inbox: whether to pass over records without a value.
 */
public record KafkaSettings(
        List<String> servers,
        @Nullable Login login,
        Map<String, String> properties,
        @Nullable String topic,
        @Nullable String group,
        List<String> topics,
        boolean skipTombstones) {

    /** In place of wrong servers, and for trying one property alone. Nothing connects to it. */
    private static final String STAND_IN = "localhost:9092";

    /**
     * A SASL login, over TLS unless security.protocol is set.
     *
     * @param mechanism PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.
     * @param user The user.
     * @param password The password.
     */
    public record Login(
            @Nullable String mechanism,
            @Nullable String user,
            @Nullable String password) {

        void applyTo(Kafka cluster, Set<String> properties, Place place) {
            place.require("mechanism", "user", "password");
            if (properties.contains("sasl.mechanism") || properties.contains("sasl.jaas.config")) {
                place.wrong("It would replace the properties sasl.mechanism and sasl.jaas.config. Give it or them.");
            } else if (mechanism != null && user != null && password != null) {
                cluster.login(mechanism, user, password);
            }
        }
    }

    /** Empty only after a mistake. */
    Optional<Destination> destination(Place place) {
        place.refuse("It is for inboxes. A subscription has topic.", "group", "topics", "skip-tombstones");
        place.require("servers", "topic");
        Kafka cluster = cluster(
                place,
                ProducerConfig.configNames(),
                alone -> alone.destination("topic").close());
        return place.in("topic").make(topic, cluster::destination);
    }

    /** Empty only after a mistake. */
    Optional<Source> source(Place place) {
        place.refuse("It is for subscriptions. An inbox has topics.", "topic");
        place.require("servers", "group", "topics");
        Kafka cluster = cluster(place, ConsumerConfig.configNames(), alone -> alone.source("group", "topic"));
        return place.make(topics.isEmpty() ? null : group, it -> cluster.source(it, topics.toArray(String[]::new)))
                .map(source -> skipTombstones ? source.skipTombstones() : source);
    }

    /** @param trial makes the client's settings, which is when they are checked */
    private Kafka cluster(Place place, Set<String> known, Consumer<Kafka> trial) {
        Kafka cluster = place.in("servers")
                .make(servers.isEmpty() ? null : String.join(",", servers), Kafka::at)
                .orElseGet(() -> Kafka.at(STAND_IN));
        // A provider's variables have no values until a client is made.
        boolean provided = properties.containsKey("config.providers");
        properties.forEach((name, text) -> {
            Place property = place.in("properties").entry(name);
            if (!known.contains(name)) {
                // Kafka passes over a name that it does not know, so a slip in security.protocol would turn TLS off.
                Nearest.within(2, name, known)
                        .ifPresent(meant -> property.wrong("Kafka has no such setting. Did you mean " + meant + "?"));
            }
            boolean isFile = name.endsWith(".location") && (!provided || text.matches("(classpath|file):.*"));
            property.use(text, it -> {
                String value = isFile ? place.fileName(it) : it;
                if (!provided) {
                    // Tried alone, so that a refusal has this place.
                    trial.accept(Kafka.at(STAND_IN).set(name, value));
                }
                cluster.set(name, value);
            });
        });
        place.in("login").use(login, it -> it.applyTo(cluster, properties.keySet(), place.in("login")));
        return cluster;
    }
}
