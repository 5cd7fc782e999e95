package dev.waybill.kafka;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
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
final class Polled implements Batch {

    private final Map<TopicPartition, List<IncomingMessage>> messages = new LinkedHashMap<>();
    private final Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();

    Polled(ConsumerRecords<byte[], byte[]> records, boolean skipTombstones) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            next.put(partition, new OffsetAndMetadata(record.offset() + 1, record.leaderEpoch(), ""));
            if (!(skipTombstones && Records.isBareTombstone(record))) {
                messages.computeIfAbsent(partition, none -> new ArrayList<>()).add(Records.incoming(record));
            }
        }
    }

    @Override
    public void drop(Collection<TopicPartition> partitions) {
        messages.keySet().removeAll(partitions);
        next.keySet().removeAll(partitions);
    }

    @Override
    public Runnable storing(Intake intake) {
        List<IncomingMessage> all =
                messages.values().stream().flatMap(List::stream).toList();
        return () -> {
            if (!all.isEmpty()) {
                intake.accept(all);
            }
        };
    }

    @Override
    public Map<TopicPartition, OffsetAndMetadata> nextOffsets() {
        return next;
    }
}
