package dev.waybill.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the broker has pushed to one consumer, in order. The prefetch bounds it. */
final class Deliveries {

    private static final int BATCH_BYTES = 4 << 20;

    private final Deque<Delivery> waiting = new ArrayDeque<>();
    private @Nullable Exception end;

    void subscribe(Channel channel, String queue, int prefetch) throws IOException {
        channel.addShutdownListener(this::end);
        channel.basicQos(prefetch);
        channel.basicConsume(
                queue,
                false,
                (tag, delivery) -> add(delivery),
                tag -> end(new IOException("The broker has cancelled the consumer.")));
    }

    /** Waits for one, and takes those behind it too. After the end it throws: the broker takes back the rest. */
    synchronized List<Delivery> take() throws IOException, InterruptedException {
        while (waiting.isEmpty() && end == null) {
            wait();
        }
        return poll(Duration.ZERO);
    }

    /** Like {@link #take}, but empty if nothing comes in time. */
    synchronized List<Delivery> poll(Duration patience) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (waiting.isEmpty() && end == null && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        if (end != null) {
            throw new IOException(null, end);
        }
        List<Delivery> batch = new ArrayList<>();
        long bytes = 0;
        while (!waiting.isEmpty() && bytes < BATCH_BYTES) {
            bytes += waiting.getFirst().getBody().length;
            batch.add(waiting.removeFirst());
        }
        return batch;
    }

    synchronized void end(Exception reason) {
        end = reason;
        notifyAll();
    }

    private synchronized void add(Delivery delivery) {
        waiting.add(delivery);
        notifyAll();
    }
}
