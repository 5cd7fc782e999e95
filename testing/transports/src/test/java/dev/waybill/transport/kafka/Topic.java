package dev.waybill.transport.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.testing.KafkaServer;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A topic, read and written with Kafka's own clients. All tests share the two, which are slow to make. */
record Topic(String name) {

    static final KafkaServer SERVER = KafkaServer.shared();

    private static final KafkaProducer<byte[], byte[]> PRODUCER = new KafkaProducer<>(
            Map.of("bootstrap.servers", SERVER.servers(), "linger.ms", "0"),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    private static final KafkaConsumer<byte[], byte[]> CONSUMER = new KafkaConsumer<>(
            Map.of("bootstrap.servers", SERVER.servers(), "fetch.max.wait.ms", "10"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());

    static Topic create(int partitions) {
        return new Topic(SERVER.newTopic(partitions));
    }

    static Topic create(String name, Map<String, String> config) {
        return new Topic(SERVER.createTopic(name, 1, config));
    }

    static String header(ConsumerRecord<byte[], byte[]> record, String name) {
        return new String(record.headers().lastHeader(name).value(), UTF_8);
    }

    void write(int partition, byte[] key, Map<String, String> headers, byte[] value) throws Exception {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(name, partition, key, value);
        headers.forEach((header, text) -> record.headers().add(header, text.getBytes(UTF_8)));
        write(record);
    }

    void write(ProducerRecord<byte[], byte[]> record) throws Exception {
        PRODUCER.send(record).get();
    }

    /** All that it holds now. */
    List<ConsumerRecord<byte[], byte[]>> records() {
        List<TopicPartition> partitions = CONSUMER.partitionsFor(name).stream()
                .map(each -> new TopicPartition(name, each.partition()))
                .toList();
        CONSUMER.assign(partitions);
        partitions.forEach(partition -> CONSUMER.seek(partition, 0));
        Map<TopicPartition, Long> ends = CONSUMER.endOffsets(partitions);
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        Wait.until(() -> {
            CONSUMER.poll(Duration.ofMillis(20)).forEach(records::add);
            return partitions.stream().allMatch(partition -> CONSUMER.position(partition) >= ends.get(partition));
        });
        return records;
    }

    List<String> ids() {
        return records().stream().map(record -> header(record, "ce_id")).toList();
    }

    /** The sum of the offsets that the group of the same name has committed. */
    long committed() throws Exception {
        return SERVER.admin().listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata().get().values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    /** Those of the group of the same name that have a partition. */
    List<String> members() throws Exception {
        return SERVER.admin().describeConsumerGroups(List.of(name)).all().get().get(name).members().stream()
                .filter(member -> !member.assignment().topicPartitions().isEmpty())
                .map(member -> member.consumerId())
                .toList();
    }
}
