package dev.waybill.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.waybill.kafka.Moves.Move;
import dev.waybill.spi.Checkpoints;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Where one member stands in its partitions. The client's own reset would pass over deleted records without a word, so
 * it is turned off and done here.
 *
 * <p>A gap shows as a committed offset below the partition's first. Kafka forgets an idle group's offsets, by default
 * after the same week as its records, so checkpoints in the database stand in for them then.
 */
final class Positions {

    private static final Duration CHECKPOINT_INTERVAL = Duration.ofSeconds(5);
    private static final String BY_DURATION = "by_duration:";

    private final Consumer<byte[], byte[]> consumer;
    private final String group;
    private final String reset;
    private final Checkpoints checkpoints;

    /** All before these offsets is in the database. */
    private final Map<TopicPartition, Long> reached = new HashMap<>();

    private final Map<TopicPartition, Long> checkpointed = new HashMap<>();
    private long checkpointedAt = System.nanoTime();

    /** {@code reset} is what the user has set as {@code auto.offset.reset}. */
    Positions(Consumer<byte[], byte[]> consumer, String group, String reset, Checkpoints checkpoints) {
        this.consumer = consumer;
        this.group = group;
        this.reset = reset;
        this.checkpoints = checkpoints;
    }

    /** Notes that all before an offset is stored. False if that was known. */
    boolean reach(TopicPartition partition, long offset) {
        return !Long.valueOf(offset).equals(reached.put(partition, offset));
    }

    void forget(Collection<TopicPartition> partitions) {
        reached.keySet().removeAll(partitions);
        checkpointed.keySet().removeAll(partitions);
    }

    /** Seeks to valid offsets. No record may be polled until the result is stored. */
    Batch reset(InvalidOffsetException invalid) {
        if (reset.equals("none")) {
            throw invalid;
        }
        List<TopicPartition> partitions = new ArrayList<>(invalid.partitions());
        partitions.retainAll(consumer.assignment());
        List<Move> moves = new ArrayList<>();
        if (invalid instanceof OffsetOutOfRangeException outOfRange) {
            consumer.beginningOffsets(partitions, Topics.TIMEOUT)
                    .forEach((partition, first) -> moves.add(intoRange(outOfRange, partition, first)));
        } else {
            // The client works in the background, and can report a partition that has had its start since.
            partitions.removeAll(reached.keySet());
            starts(partitions).forEach((partition, to) -> moves.add(new Move(partition, OptionalLong.empty(), to)));
        }
        moves.forEach(move -> consumer.seek(move.partition(), move.to()));
        return checkpoint(moves);
    }

    /**
     * The positions that have changed, every few seconds. Call it only while all that was polled is stored. They are also
     * past transactions' markers, whose deletion would otherwise look like a gap.
     */
    @Nullable
    Batch dueCheckpoint() {
        if (System.nanoTime() - checkpointedAt < CHECKPOINT_INTERVAL.toNanos()) {
            return null;
        }
        List<Move> moves = new ArrayList<>();
        for (TopicPartition partition : consumer.assignment()) {
            try {
                long position = consumer.position(partition, Duration.ZERO);
                if (!Long.valueOf(position).equals(checkpointed.get(partition))) {
                    moves.add(Move.stay(partition, position));
                }
            } catch (TimeoutException | InvalidOffsetException ignored) {
                // It has no position yet, and polling will give it one.
            }
        }
        Batch batch = checkpoint(moves);
        return moves.isEmpty() ? null : batch;
    }

    /** For a member that is leaving. Its consumer may be ahead of what was stored, so it is not asked. */
    @Nullable
    Batch lastCheckpoint() {
        List<Move> moves = new ArrayList<>();
        reached.forEach((partition, offset) -> moves.add(Move.stay(partition, offset)));
        return moves.isEmpty() ? null : checkpoint(moves);
    }

    private Batch checkpoint(List<Move> moves) {
        moves.forEach(move -> checkpointed.put(move.partition(), move.to()));
        checkpointedAt = System.nanoTime();
        return new Moves(group, checkpoints, moves);
    }

    /** Past the end, the log was cut or made again. What it holds from there on is new, and claims drop the rest. */
    private static Move intoRange(OffsetOutOfRangeException invalid, TopicPartition partition, long first) {
        OffsetAndMetadata cut = invalid instanceof LogTruncationException truncation
                ? truncation.divergentOffsets().get(partition)
                : null;
        long from = cut == null
                ? requireNonNull(invalid.offsetOutOfRangePartitions().get(partition))
                : cut.offset();
        return new Move(partition, OptionalLong.of(from), cut == null ? first : Math.max(from, first));
    }

    private Map<TopicPartition, Long> starts(List<TopicPartition> partitions) {
        if (reset.equals("latest")) {
            return consumer.endOffsets(partitions, Topics.TIMEOUT);
        }
        if (!reset.startsWith(BY_DURATION)) {
            return consumer.beginningOffsets(partitions, Topics.TIMEOUT);
        }
        Instant since = Instant.now().minus(Duration.parse(reset.substring(BY_DURATION.length())));
        Map<TopicPartition, Long> times = partitions.stream()
                .collect(toMap(partition -> partition, partition -> Math.max(0, since.toEpochMilli())));
        // The ends come first, so that a record which is written between the two questions is not passed over.
        Map<TopicPartition, Long> starts = new HashMap<>(consumer.endOffsets(partitions, Topics.TIMEOUT));
        consumer.offsetsForTimes(times, Topics.TIMEOUT).forEach((partition, found) -> {
            if (found != null) {
                starts.put(partition, found.offset());
            }
        });
        return starts;
    }
}
