package dev.waybill.spring.config;

import dev.waybill.rabbitmq.RabbitDestination;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.rabbitmq.RabbitSource;
import dev.waybill.rabbitmq.Tls;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Source;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ResourceLoader;

/** Makes the destination or the source of a {@code rabbitmq} section. Each is empty after a mistake. */
final class RabbitSettings {

    private final Place place;
    private final RabbitProperties rabbit;
    private final ResourceLoader application;
    private Tls tls = Tls.defaults();

    RabbitSettings(Place place, RabbitProperties rabbit, ResourceLoader application) {
        this.place = place;
        this.rabbit = rabbit;
        this.application = application;
    }

    Optional<Destination> destination() {
        place.refuse("It is for inboxes. A subscription has exchange or partitions.", "queues", "prefetch");
        place.requireOneOf("exchange", "partitions");
        if (place.has("partitions")) {
            place.refuse("Partitions are routed by the event's key. Remove it.", "routing-key");
            return broker().flatMap(broker -> partitions(broker::toPartitions));
        }
        return broker().flatMap(broker -> place.in("exchange").make(rabbit.exchange(), broker::toExchange))
                .map(exchange -> changed("routing-key", rabbit.routingKey(), exchange, RabbitDestination::routingKey));
    }

    Optional<Source> source() {
        place.refuse("It is for subscriptions. An inbox has queues or partitions.", "exchange", "routing-key");
        place.requireOneOf("queues", "partitions");
        return broker().flatMap(broker -> rabbit.queues().isEmpty()
                        ? partitions(broker::fromPartitions)
                        : place.in("queues").make(rabbit.queues().toArray(String[]::new), broker::fromQueues))
                .map(source -> changed("prefetch", rabbit.prefetch(), source, RabbitSource::prefetch));
    }

    private Optional<RabbitMq> broker() {
        place.require("uri");
        return place.in("uri")
                .make(rabbit.uri(), RabbitMq::at)
                .map(broker -> changed("user", rabbit.user(), broker, RabbitMq::user))
                .map(broker -> changed("password", rabbit.password(), broker, RabbitMq::password))
                .map(broker -> changed("heartbeat", rabbit.heartbeat(), broker, RabbitMq::heartbeat))
                .map(broker -> changed("tls", rabbit.tls(), broker, this::secured));
    }

    private RabbitMq secured(RabbitMq broker, TlsProperties properties) {
        TlsSettings files = new TlsSettings(place.in("tls"), properties, application);
        files.trust(pem -> tls = tls.caCertificate(pem), (store, password) -> tls = tls.trustStore(store, password));
        files.identity(
                (chain, key) -> tls = tls.clientCertificate(chain, key),
                (store, password) -> tls = tls.keyStore(store, password));
        return broker.tls(tls);
    }

    private <T> Optional<T> partitions(BiFunction<String, Integer, T> maker) {
        RabbitProperties.Partitions partitions = rabbit.partitions();
        if (partitions == null) {
            return Optional.empty();
        }
        place.in("partitions").require("name", "count");
        return Optional.ofNullable(partitions.name())
                .flatMap(name -> place.in("partitions").make(partitions.count(), count -> maker.apply(name, count)));
    }

    private <T, V> T changed(String property, @Nullable V value, T target, BiFunction<T, V, T> change) {
        return place.in(property).make(value, it -> change.apply(target, it)).orElse(target);
    }
}
