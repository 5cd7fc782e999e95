package dev.waybill.bench.relay;

import dev.waybill.bench.database.PrivateServer;
import dev.waybill.bench.jvm.Jvm;
import dev.waybill.bench.measure.Measure;
import dev.waybill.cli.CommandFailure;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.RabbitServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which brokers to measure relays against. Closing it stops a private Kafka; RabbitMQ goes with this JVM. */
public final class BrokerOptions implements AutoCloseable {

    enum Kind {
        RABBITMQ,
        KAFKA
    }

    @Option(
            names = "--broker",
            split = ",",
            paramLabel = "NAME",
            description = "Adds the relay measures, to a private rabbitmq or kafka.")
    private List<Kind> own = new ArrayList<>();

    @Option(
            names = "--rabbitmq",
            paramLabel = "URI",
            description = "The same, to a queue of their own at amqp://USER:PASSWORD@HOST:PORT/VHOST.")
    private @Nullable String rabbitMq;

    @Option(
            names = "--kafka",
            paramLabel = "BOOTSTRAP",
            description = "The same, to a topic of their own at HOST:PORT.")
    private @Nullable String kafka;

    @Option(
            names = "--cdc",
            description = "Adds the cdc measure: from sending a plain-SQL commit to the broker's confirm, with a change"
                    + " feed, for a fifth of --events at 200 events/s.")
    private boolean cdc;

    private @Nullable Jvm kafkaJvm;

    public boolean needsFeed() {
        return cdc;
    }

    /** Starts the private brokers. An address that was given wins over one of its kind. */
    public List<Measure> measures(PrintWriter progress) throws IOException {
        List<Broker> brokers = new ArrayList<>();
        if (rabbitMq != null || own.contains(Kind.RABBITMQ)) {
            brokers.add(new RabbitBroker(rabbitMq == null ? startRabbitMq(progress) : rabbitMq));
        }
        if (kafka != null || own.contains(Kind.KAFKA)) {
            brokers.add(new KafkaBroker(kafka == null ? startKafka(progress) : kafka));
        }
        if (cdc && brokers.isEmpty()) {
            throw CommandFailure.usage(
                    "--cdc measures up to a broker's confirm. Give --broker, --rabbitmq or --kafka.");
        }
        List<Measure> measures = new ArrayList<>();
        for (Broker broker : brokers) {
            measures.add(Relaying.to(broker));
            if (cdc) {
                measures.add(FeedLatency.to(broker));
            }
        }
        return measures;
    }

    @Override
    public void close() {
        if (kafkaJvm != null) {
            kafkaJvm.close();
        }
    }

    private static String startRabbitMq(PrintWriter progress) {
        PrivateServer.prepare("RABBITMQ");
        progress.println("Starting RabbitMQ.");
        return RabbitServer.shared().uri();
    }

    private String startKafka(PrintWriter progress) throws IOException {
        progress.println("Starting Kafka.");
        kafkaJvm = new Jvm(
                "kafka",
                List.of(
                        "-Xmx1g",
                        "-D" + DatabaseServer.DURABLE + "=true",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=off"),
                System.getProperty("java.class.path"),
                PrivateKafka.class,
                progress);
        return kafkaJvm.line();
    }
}
