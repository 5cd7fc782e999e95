package dev.waybill.settings;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.rabbitmq.RabbitDestination;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.rabbitmq.RabbitSource;
import dev.waybill.rabbitmq.Tls;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Source;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A RabbitMQ broker, and what a subscription sends to or an inbox reads there.
 *
 * @param uri The broker, as amqp://host:5672/vhost or amqps://one,two.
 * @param user Replaces the URI's user.
 * @param password Replaces the URI's password.
 * @param heartbeat A connection counts as dead after about two silent heartbeats. Default: 10s.
 * @param exchange For a subscription: a template for the name of an exchange that exists.
 * @param routingKey For a subscription: a template. Default: {type}.
 * @param queues For an inbox: queues that exist.
 * @param prefetch For an inbox: how many of each queue's messages are in memory. By default the queues share 100.
 */
public record RabbitSettings(
        @Nullable String uri,
        @Nullable String user,
        @Nullable String password,
        @Nullable Duration heartbeat,
        @Nullable TlsSettings tls,
        @Nullable Partitions partitions,
        @Nullable String exchange,
        @Nullable String routingKey,
        List<String> queues,
        @Nullable Integer prefetch) {

    /** In place of a wrong URI, so that the other settings are still checked. Nothing connects to it. */
    private static final String STAND_IN = "amqps://localhost";

    /**
     * An exchange and queues that Waybill declares, and that keep each key in order.
     *
     * @param name Name of the exchange, and the start of the queues' names.
     * @param count How many queues.
     */
    public record Partitions(
            @Nullable String name, @Nullable Integer count) {

        <T> Optional<T> make(Place place, BiFunction<String, Integer, T> maker) {
            place.require("name", "count");
            return place.make(name, it -> maker.apply(it, requireNonNullElse(count, 1)));
        }
    }

    /** Empty only after a mistake. */
    Optional<Destination> destination(Place place) {
        place.refuse("It is for inboxes. A subscription has exchange or partitions.", "queues", "prefetch");
        place.requireOneOf("exchange", "partitions");
        RabbitMq broker = broker(place);
        if (partitions != null) {
            place.refuse("Partitions are routed by the event's key. Remove it.", "routing-key");
            return partitions.make(place.in("partitions"), broker::toPartitions);
        }
        RabbitDestination named =
                place.in("exchange").make(exchange, broker::toExchange).orElseGet(() -> broker.toExchange(""));
        return Optional.of(place.in("routing-key").change(named, routingKey, RabbitDestination::routingKey));
    }

    /** Empty only after a mistake. */
    Optional<Source> source(Place place) {
        place.refuse("It is for subscriptions. An inbox has queues or partitions.", "exchange", "routing-key");
        place.requireOneOf("queues", "partitions");
        RabbitMq broker = broker(place);
        Optional<RabbitSource> source = partitions != null
                ? partitions.make(place.in("partitions"), broker::fromPartitions)
                : place.in("queues").make(queues.isEmpty() ? null : queues.toArray(String[]::new), broker::fromQueues);
        return source.map(it -> place.in("prefetch").change(it, prefetch, RabbitSource::prefetch));
    }

    private RabbitMq broker(Place place) {
        place.require("uri");
        RabbitMq broker = place.in("uri").make(uri, RabbitMq::at).orElseGet(() -> RabbitMq.at(STAND_IN));
        broker = place.in("user").change(broker, user, RabbitMq::user);
        broker = place.in("password").change(broker, password, RabbitMq::password);
        broker = place.in("heartbeat").change(broker, heartbeat, RabbitMq::heartbeat);
        if (tls == null) {
            return broker;
        }
        Tls files = tls.applyTo(
                Tls.defaults(),
                place.in("tls"),
                Tls::caCertificate,
                Tls::trustStore,
                Tls::clientCertificate,
                Tls::keyStore);
        return place.in("tls").change(broker, files, RabbitMq::tls);
    }
}
