package dev.waybill.modulith;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import dev.waybill.testing.KafkaServer;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A new topic, and an exchange of the same name with a queue, read with the brokers' own clients. */
final class Route implements AutoCloseable {

    /** A message. What differs between any two sends is left out of its details. */
    record Seen(String id, String key, String body, String details) {

        String withoutId() {
            return key + " " + body + " " + details;
        }
    }

    final String name = KafkaServer.shared().newTopic(1);
    final Channel channel;
    private final KafkaConsumer<String, String> consumer;

    Route(Connection rabbit) throws IOException {
        channel = rabbit.createChannel();
        channel.exchangeDeclare(name, "fanout");
        channel.queueDeclare(name, true, false, false, null);
        channel.queueBind(name, name, "");
        consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        KafkaServer.shared().servers(),
                        "auto.offset.reset",
                        "earliest",
                        "isolation.level",
                        "read_committed",
                        "fetch.max.wait.ms",
                        50),
                new StringDeserializer(),
                new StringDeserializer());
        consumer.assign(List.of(new TopicPartition(name, 0)));
    }

    /** Waits for so many more records, and returns all that came. */
    List<Seen> fromKafka(int count) {
        List<Seen> seen = new ArrayList<>();
        Wait.until(() -> {
            consumer.poll(Duration.ofMillis(20)).forEach(record -> {
                Map<String, String> headers = new TreeMap<>();
                record.headers().forEach(header -> headers.put(header.key(), new String(header.value(), UTF_8)));
                seen.add(new Seen(headers.remove(Broker.ID_HEADER), record.key(), record.value(), headers.toString()));
            });
            return seen.size() >= count;
        });
        return seen;
    }

    List<Seen> fromRabbit(int count) {
        List<Seen> seen = new ArrayList<>();
        Wait.until(() -> {
            for (GetResponse got = channel.basicGet(name, true); got != null; got = channel.basicGet(name, true)) {
                Map<String, Object> headers = new TreeMap<>(got.getProps().getHeaders());
                String id = Objects.toString(headers.remove(Broker.ID_HEADER), null);
                headers.remove("spring_listener_return_correlation");
                headers.replace("id", "any");
                headers.replace("timestamp", "any");
                headers.replaceAll(
                        (key, value) -> value + ":" + value.getClass().getSimpleName());
                AMQP.BasicProperties rest =
                        got.getProps().builder().headers(null).build();
                seen.add(new Seen(
                        id, got.getEnvelope().getRoutingKey(), new String(got.getBody(), UTF_8), headers + " " + rest));
            }
            return seen.size() >= count;
        });
        return seen;
    }

    @Override
    public void close() throws IOException {
        consumer.close();
        channel.abort();
    }
}
