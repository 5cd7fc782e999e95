package dev.waybill.spring.config;

import dev.waybill.kafka.Kafka;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Source;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.springframework.core.io.ResourceLoader;

/** Makes the destination or the source of a {@code kafka} section. Each is empty after a mistake. */
final class KafkaSettings {

    private final Place place;
    private final KafkaProperties kafka;
    private final ResourceLoader application;

    KafkaSettings(Place place, KafkaProperties kafka, ResourceLoader application) {
        this.place = place;
        this.kafka = kafka;
        this.application = application;
    }

    Optional<Destination> destination() {
        place.refuse("It is for inboxes. A subscription has topic.", "group", "topics", "skip-tombstones");
        place.require("servers", "topic");
        return cluster(ProducerConfig.configNames())
                .flatMap(cluster -> place.make(kafka.topic(), cluster::destination));
    }

    Optional<Source> source() {
        place.refuse("It is for subscriptions. An inbox has topics.", "topic");
        place.require("servers", "group", "topics");
        String[] topics = kafka.topics().toArray(String[]::new);
        return cluster(ConsumerConfig.configNames())
                .filter(cluster -> topics.length > 0)
                .flatMap(cluster -> place.make(kafka.group(), group -> cluster.source(group, topics)))
                .map(source -> kafka.skipTombstones() ? source.skipTombstones() : source);
    }

    private Optional<Kafka> cluster(Set<String> known) {
        Optional<Kafka> cluster = place.in("servers").make(String.join(",", kafka.servers()), Kafka::at);
        cluster.ifPresent(it -> {
            kafka.properties().forEach((name, value) -> set(it, name, value, known));
            place.in("login").use(kafka.login(), login -> logIn(it, login));
        });
        return cluster;
    }

    private void set(Kafka cluster, String name, String value, Set<String> known) {
        Place property = place.in("properties").entry(name);
        // Kafka passes over a name that it does not know, so a slip in security.protocol would turn TLS off.
        Spelling.nearest(name, known)
                .filter(meant -> !known.contains(name))
                .ifPresent(meant -> property.wrong("Kafka has no such setting. Did you mean " + meant + "?"));
        boolean isResource = name.endsWith(".location") && value.matches("(classpath|file):.*");
        property.use(
                value,
                it -> cluster.set(
                        name, isResource ? Locations.file(it, application).toString() : it));
    }

    private void logIn(Kafka cluster, KafkaProperties.Login login) {
        place.in("login").require("mechanism", "user", "password");
        if (!Collections.disjoint(kafka.properties().keySet(), Set.of("sasl.mechanism", "sasl.jaas.config"))) {
            throw new IllegalArgumentException(
                    "It would replace the properties sasl.mechanism and sasl.jaas.config. Give it or them.");
        }
        if (login.mechanism() != null && login.user() != null && login.password() != null) {
            cluster.login(login.mechanism(), login.user(), login.password());
        }
    }
}
