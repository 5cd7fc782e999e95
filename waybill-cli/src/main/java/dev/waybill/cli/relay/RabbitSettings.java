package dev.waybill.cli.relay;

import dev.waybill.cli.config.Section;
import dev.waybill.cli.config.Value;
import dev.waybill.rabbitmq.RabbitDestination;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.rabbitmq.Tls;
import dev.waybill.spi.Destination;
import java.util.Optional;

/** A {@code rabbitmq} section. */
final class RabbitSettings {

    /** In place of a wrong URI, so that the other settings are still checked. Nothing connects to it. */
    private static final String STAND_IN = "amqps://localhost";

    private Tls tls = Tls.defaults();

    private RabbitSettings() {}

    static Optional<Destination> read(Value value) {
        Section settings =
                value.section("uri", "user", "password", "heartbeat", "tls", "exchange", "routing-key", "partitions");
        RabbitMq broker = new RabbitSettings().broker(settings);
        settings.requireOneOf("exchange", "partitions");
        if (settings.get("partitions").isGiven()) {
            settings.refuse("Partitions are routed by the event's key. Remove it.", "routing-key");
            return partitions(broker, settings.get("partitions"));
        }
        RabbitDestination exchange =
                settings.get("exchange").text().map(broker::toExchange).orElse(broker.toExchange(""));
        return Optional.of(
                settings.get("routing-key").text().map(exchange::routingKey).orElse(exchange));
    }

    private static Optional<Destination> partitions(RabbitMq broker, Value value) {
        Section partitions = value.section("name", "count");
        Optional<Integer> count = partitions.required("count").number().optional();
        return partitions
                .required("name")
                .text()
                .optional()
                .flatMap(name -> value.carrying(name)
                        .<Destination>map(it -> broker.toPartitions(it, count.orElse(1)))
                        .optional());
    }

    private RabbitMq broker(Section settings) {
        RabbitMq broker =
                settings.required("uri").text().map(RabbitMq::at).optional().orElseGet(() -> RabbitMq.at(STAND_IN));
        broker = settings.get("user").text().map(broker::user).orElse(broker);
        broker = settings.get("password").text().map(broker::password).orElse(broker);
        broker = settings.get("heartbeat").duration().map(broker::heartbeat).orElse(broker);
        Value files = settings.get("tls");
        if (!files.isGiven()) {
            return broker;
        }
        new TlsSettings(
                        file -> tls = tls.caCertificate(file),
                        (file, password) -> tls = tls.trustStore(file, password),
                        (chain, key) -> tls = tls.clientCertificate(chain, key),
                        (file, password) -> tls = tls.keyStore(file, password))
                .read(files);
        return files.carrying(tls).map(broker::tls).orElse(broker);
    }
}
