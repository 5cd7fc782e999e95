package dev.waybill.kafka;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;

/**
 * A producer for each call that is under way. The only way to take a record back from a producer is to close it, and
 * that must not cost another lane its batch.
 */
final class Producers {

    private final Map<String, Object> settings;
    private final Deque<Producer<byte[], byte[]>> idle = new ArrayDeque<>();
    private boolean closed;

    Producers(Map<String, Object> settings) {
        this.settings = settings;
    }

    Producer<byte[], byte[]> take() {
        Producer<byte[], byte[]> producer;
        synchronized (this) {
            producer = idle.poll();
        }
        return producer == null ? new KafkaProducer<>(settings) : producer;
    }

    /** For a producer that holds no record. */
    void giveBack(Producer<byte[], byte[]> producer) {
        synchronized (this) {
            if (!closed) {
                idle.push(producer);
                return;
            }
        }
        discard(producer);
    }

    /** Drops the records that it holds, with their retries. */
    static void discard(Producer<byte[], byte[]> producer) {
        // Interrupted, the client would throw and not wait for its thread to end.
        boolean interrupted = Thread.interrupted();
        try {
            producer.close(Duration.ZERO);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns at once: a producer that is connecting to a silent broker takes its whole request timeout to close. */
    void closeOn(Executor threads) {
        List<Producer<byte[], byte[]>> left;
        synchronized (this) {
            closed = true;
            left = List.copyOf(idle);
            idle.clear();
        }
        left.forEach(producer -> threads.execute(() -> discard(producer)));
    }
}
