package dev.waybill.kafka;

import dev.waybill.Intake;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** What must be in the database before some offsets may be committed. */
interface Batch {

    /** Leaves out partitions that have gone to another member. */
    void drop(Collection<TopicPartition> partitions);

    /** Work for another thread, which a later drop does not change. It may be asked for again after a failure. */
    Runnable storing(Intake intake);

    /** What to commit once it is stored. */
    Map<TopicPartition, OffsetAndMetadata> nextOffsets();
}
