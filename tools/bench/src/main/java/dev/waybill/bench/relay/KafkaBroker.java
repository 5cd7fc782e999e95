package dev.waybill.bench.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.Event;
import dev.waybill.cli.CommandFailure;
import dev.waybill.kafka.Kafka;
import dev.waybill.spi.CloudEvents;
import dev.waybill.spi.Destination;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Kafka, with a topic of four partitions and the cluster's default replication for each run. */
final class KafkaBroker implements Broker {

    private static final int PARTITIONS = 4;

    private final String servers;
    private final Kafka kafka;

    KafkaBroker(String servers) {
        this.servers = servers;
        try {
            kafka = Kafka.at(servers);
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage("--kafka must look like HOST:PORT, with commas between several.");
        }
    }

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public Target create(String name) {
        NewTopic topic = new NewTopic(name, Optional.of(PARTITIONS), Optional.empty());
        administer(
                "create the topic " + name,
                admin -> admin.createTopics(List.of(topic)).all());
        awaitLeaders(name);
        return new Topic(name);
    }

    /**
     * A partition that refuses a producer's first batch and takes its second will never take the first.
     */
    private void awaitLeaders(String name) {
        Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
        IntStream.range(0, PARTITIONS)
                .forEach(partition -> ends.put(new TopicPartition(name, partition), OffsetSpec.latest()));
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(15);
        while (true) {
            try {
                administer(
                        "reach the topic " + name,
                        admin -> admin.listOffsets(ends).all());
                return;
            } catch (CommandFailure notYet) {
                if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                    throw notYet;
                }
            }
        }
    }

    private void administer(String what, Function<Admin, KafkaFuture<?>> call) {
        try (Admin admin = Admin.create(
                Map.of("bootstrap.servers", servers, "request.timeout.ms", 15_000, "default.api.timeout.ms", 15_000))) {
            call.apply(admin).get();
        } catch (ExecutionException e) {
            throw CommandFailure.failed("Could not " + what + " on " + kafka + ": " + e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw CommandFailure.failed("Interrupted, and could not " + what + ".");
        }
    }

    private final class Topic implements Target {

        private final String name;

        Topic(String name) {
            this.name = name;
        }

        @Override
        public Destination destination() {
            return kafka.destination(name);
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of a failure.
        public void send(int count, IntFunction<Event<byte[]>> events) throws Exception {
            AtomicReference<Exception> failure = new AtomicReference<>();
            try (var producer = new KafkaProducer<>(
                    Map.<String, Object>of("bootstrap.servers", servers, "acks", "all", "enable.idempotence", true),
                    new ByteArraySerializer(),
                    new ByteArraySerializer())) {
                for (int number = 0; number < count && failure.get() == null; number++) {
                    producer.send(record(events.apply(number)), (where, error) -> failure.compareAndSet(null, error));
                }
                producer.flush();
            }
            Exception error = failure.get();
            if (error != null) {
                throw error;
            }
        }

        @Override
        public void read(Consumer<byte[]> bodies) {
            List<TopicPartition> partitions = IntStream.range(0, PARTITIONS)
                    .mapToObj(partition -> new TopicPartition(name, partition))
                    .toList();
            try (var consumer = new KafkaConsumer<>(
                    Map.<String, Object>of("bootstrap.servers", servers, "auto.offset.reset", "earliest"),
                    new ByteArrayDeserializer(),
                    new ByteArrayDeserializer())) {
                consumer.assign(partitions);
                long left = consumer.endOffsets(partitions).values().stream()
                        .mapToLong(end -> end)
                        .sum();
                while (left > 0) {
                    var records = consumer.poll(Duration.ofMinutes(1));
                    if (records.isEmpty()) {
                        throw CommandFailure.failed("The topic " + name + " gave nothing back for a minute.");
                    }
                    records.forEach(record -> bodies.accept(record.value()));
                    left -= records.count();
                }
            }
        }

        @Override
        public void close() {
            administer(
                    "delete the topic " + name,
                    admin -> admin.deleteTopics(List.of(name)).all());
        }

        private ProducerRecord<byte[], byte[]> record(Event<byte[]> event) {
            var record = new ProducerRecord<>(name, requireNonNull(event.key()).getBytes(UTF_8), event.payload());
            CloudEvents.attributes(event)
                    .forEach((key, value) -> record.headers().add("ce_" + key, value.getBytes(UTF_8)));
            record.headers().add("content-type", event.contentType().getBytes(UTF_8));
            return record;
        }
    }
}
