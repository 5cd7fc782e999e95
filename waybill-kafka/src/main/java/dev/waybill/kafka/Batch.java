package dev.waybill.kafka;

import dev.waybill.IncomingMessage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** What one poll returned, less the partitions that have gone to another member since. */
final class Batch {

    private final Map<TopicPartition, List<IncomingMessage>> messages = new LinkedHashMap<>();
    private final Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();

    Batch(ConsumerRecords<byte[], byte[]> records, boolean skipTombstones) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            next.put(partition, new OffsetAndMetadata(record.offset() + 1, record.leaderEpoch(), ""));
            if (!(skipTombstones && Records.isBareTombstone(record))) {
                messages.computeIfAbsent(partition, none -> new ArrayList<>()).add(Records.incoming(record));
            }
        }
    }

    void drop(Collection<TopicPartition> partitions) {
        messages.keySet().removeAll(partitions);
        next.keySet().removeAll(partitions);
    }

    List<IncomingMessage> messages() {
        return messages.values().stream().flatMap(List::stream).toList();
    }

    /** What to commit once the messages are stored. */
    Map<TopicPartition, OffsetAndMetadata> nextOffsets() {
        return next;
    }
}
