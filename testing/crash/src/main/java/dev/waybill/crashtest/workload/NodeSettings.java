package dev.waybill.crashtest.workload;

import dev.waybill.kafka.Kafka;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Source;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a child JVM is told at its start.
 *
 * @param slot its number among its service's nodes
 * @param keyStoreUrl the shop's database, which has the subjects' keys of both services
 * @param broker an AMQP URI, Kafka's servers, or empty
 * @param timeoutSeconds for listeners, leases and the brokers' sessions, or 0 to leave the defaults
 */
public record NodeSettings(
        boolean billing,
        int slot,
        String url,
        String keyStoreUrl,
        String broker,
        boolean cdc,
        boolean spring,
        boolean tenants,
        Mix mix,
        int timeoutSeconds,
        Path folder) {

    /** The exchange or the topic. */
    public static final String CHANNEL = "entries";

    public static final int PARTITIONS = 4;

    static NodeSettings parse(String[] text) {
        return new NodeSettings(
                Boolean.parseBoolean(text[0]),
                Integer.parseInt(text[1]),
                text[2],
                text[3],
                text[4],
                Boolean.parseBoolean(text[5]),
                Boolean.parseBoolean(text[6]),
                Boolean.parseBoolean(text[7]),
                Mix.valueOf(text[8]),
                Integer.parseInt(text[9]),
                Path.of(text[10]));
    }

    public List<String> toArguments() {
        return Stream.of(billing, slot, url, keyStoreUrl, broker, cdc, spring, tenants, mix, timeoutSeconds, folder)
                .map(String::valueOf)
                .toList();
    }

    public String name() {
        return (billing ? "billing" : "shop") + slot;
    }

    Destination destination() {
        return isRabbit() ? rabbit().toPartitions(CHANNEL, PARTITIONS) : kafka().destination(CHANNEL);
    }

    Source source() {
        return isRabbit() ? rabbit().fromPartitions(CHANNEL, PARTITIONS) : kafka().source("billing", CHANNEL);
    }

    private boolean isRabbit() {
        return broker.startsWith("amqp:");
    }

    private RabbitMq rabbit() {
        RabbitMq rabbit = RabbitMq.at(broker);
        return timeoutSeconds == 0 ? rabbit : rabbit.heartbeat(Duration.ofSeconds(Math.max(1, timeoutSeconds / 2)));
    }

    private Kafka kafka() {
        Kafka kafka = Kafka.at(broker);
        String millis = Integer.toString(timeoutSeconds * 1000);
        return timeoutSeconds == 0
                ? kafka
                : kafka.set(Map.of(
                        "session.timeout.ms", millis, "heartbeat.interval.ms", "300", "request.timeout.ms", millis));
    }
}
