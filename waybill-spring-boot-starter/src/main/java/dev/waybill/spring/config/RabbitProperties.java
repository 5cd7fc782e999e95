package dev.waybill.spring.config;

import java.time.Duration;
import java.util.List;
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
record RabbitProperties(
        @Nullable String uri,
        @Nullable String user,
        @Nullable String password,
        @Nullable Duration heartbeat,
        @Nullable TlsProperties tls,
        @Nullable Partitions partitions,
        @Nullable String exchange,
        @Nullable String routingKey,
        List<String> queues,
        @Nullable Integer prefetch) {

    /**
     * An exchange and queues that Waybill declares, and that keep each key in order.
     *
     * @param name Name of the exchange, and the start of the queues' names.
     * @param count How many queues.
     */
    record Partitions(@Nullable String name, @Nullable Integer count) {}
}
