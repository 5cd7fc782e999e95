package dev.waybill.kafka;

import dev.waybill.Intake;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * One consumer's time in its group: poll a batch, store it, commit its offsets.
 *
 * <p>A member that stops polling is expelled, and the database may hang for any length of time. So the batch is stored
 * on another thread, while this one goes on polling with every partition paused. A partition that is taken away
 * meanwhile leaves the batch. Its next owner reads those records again, and the inbox's claims drop the repeats.
 */
final class Member implements ConsumerRebalanceListener, AutoCloseable {

    private static final String DATABASE = "the database";
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration LAST_WAIT = Duration.ofSeconds(3);
    private static final Duration CHECKPOINT_WAIT = Duration.ofSeconds(1);
    private static final Duration SLOW = Duration.ofSeconds(5);

    private final Consumer<byte[], byte[]> consumer;
    private final Positions positions;
    private final Intake intake;
    private final ExecutorService storer;
    private final Problems problems;
    private final boolean skipTombstones;
    private final Backoff backoff = new Backoff();
    private final Map<TopicPartition, OffsetAndMetadata> stored = new HashMap<>();
    private @Nullable Batch batch;
    private @Nullable Future<?> storing;

    /** When the attempt to store began, or when the next is due. */
    private long storeAt;

    Member(
            Consumer<byte[], byte[]> consumer,
            Positions positions,
            Intake intake,
            ExecutorService storer,
            Problems problems,
            boolean skipTombstones) {
        this.consumer = consumer;
        this.positions = positions;
        this.intake = intake;
        this.storer = storer;
        this.problems = problems;
        this.skipTombstones = skipTombstones;
    }

    /** Does a little, and returns soon. After an exception this member is of no more use. */
    void step() throws InterruptedException {
        if (batch == null) {
            batch = nextBatch();
            storeAt = System.nanoTime();
        } else {
            pollPaused();
        }
        if (batch != null && storing == null && System.nanoTime() - storeAt >= 0) {
            storeAt = System.nanoTime();
            storing = storer.submit(batch.storing(intake));
        }
        awaitStored(TICK);
        commit();
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        if (batch != null) {
            consumer.pause(partitions);
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        try {
            commit();
        } finally {
            onPartitionsLost(partitions);
        }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        stored.keySet().removeAll(partitions);
        positions.forget(partitions);
        if (batch != null) {
            batch.drop(partitions);
        }
    }

    /** Gives a batch that is being stored a moment to finish, so that a clean stop leaves nothing to read twice. */
    @Override
    @SuppressWarnings("deprecation") // Its successor is not in the 3.9 client, which Spring Boot 3.5 brings.
    public void close() {
        try {
            awaitStored(LAST_WAIT);
            commit();
            saveLastCheckpoint();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            problems.clear(DATABASE);
            stored.clear();
            consumer.close(COMMIT_TIMEOUT);
        }
    }

    private @Nullable Batch nextBatch() {
        Batch checkpoint = positions.dueCheckpoint();
        if (checkpoint != null) {
            return checkpoint;
        }
        consumer.resume(consumer.paused());
        try {
            var records = consumer.poll(TICK);
            return records.isEmpty() ? null : new Polled(records, skipTombstones);
        } catch (InvalidOffsetException e) {
            return positions.reset(e);
        }
    }

    private void pollPaused() throws InterruptedException {
        consumer.pause(consumer.assignment());
        Duration wait = storing == null ? TICK : Duration.ZERO;
        try {
            if (!consumer.poll(wait).isEmpty()) {
                throw new IllegalStateException("A paused partition gave records.");
            }
        } catch (InvalidOffsetException e) {
            // Every poll throws it at once, until the batch is stored and the partition can be reset.
            Thread.sleep(wait.toMillis());
        }
    }

    private void saveLastCheckpoint() throws InterruptedException {
        Batch last = positions.lastCheckpoint();
        if (last == null) {
            return;
        }
        try {
            storer.submit(last.storing(intake)).get(CHECKPOINT_WAIT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException | RejectedExecutionException ignored) {
            // An older checkpoint can only make a gap look wider than it is.
        }
    }

    private void awaitStored(Duration wait) throws InterruptedException {
        if (batch == null || storing == null) {
            return;
        }
        try {
            storing.get(wait.toNanos(), TimeUnit.NANOSECONDS);
            batch.nextOffsets().forEach((partition, next) -> {
                if (positions.reach(partition, next.offset())) {
                    stored.put(partition, next);
                }
            });
            batch = null;
            storing = null;
            backoff.reset();
            problems.clear(DATABASE);
        } catch (TimeoutException stillRunning) {
            if (System.nanoTime() - storeAt > SLOW.toNanos()) {
                problems.report(
                        DATABASE,
                        new KafkaException("Storing records has taken more than " + SLOW.toSeconds() + " s."));
            }
        } catch (ExecutionException e) {
            storing = null;
            storeAt = System.nanoTime() + backoff.next().toNanos();
            problems.report(DATABASE, new KafkaException("Records cannot be stored: " + e.getCause()));
        }
    }

    private void commit() {
        if (stored.isEmpty()) {
            return;
        }
        try {
            consumer.commitSync(Map.copyOf(stored), COMMIT_TIMEOUT);
            stored.clear();
        } catch (RebalanceInProgressException | CommitFailedException | RetriableException ignored) {
            // It is tried again after the next poll, for the partitions that are still this member's.
        }
    }
}
