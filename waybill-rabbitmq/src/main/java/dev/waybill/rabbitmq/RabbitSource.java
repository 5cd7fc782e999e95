package dev.waybill.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.waybill.Intake;
import dev.waybill.spi.Source;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Feeds an inbox from queues, in each queue's order, and acknowledges after the commit.
 *
 * <p>A message that is no CloudEvent in binary mode also gets its AMQP properties as headers, under the names given
 * here, for {@link dev.waybill.Inbox.Field#header}.
 */
public final class RabbitSource implements Source {

    public static final String MESSAGE_ID = "amqp-message-id";
    public static final String CORRELATION_ID = "amqp-correlation-id";
    public static final String TYPE = "amqp-type";
    public static final String APP_ID = "amqp-app-id";
    public static final String TIMESTAMP = "amqp-timestamp";
    public static final String EXCHANGE = "amqp-exchange";
    public static final String ROUTING_KEY = "amqp-routing-key";

    private static final int PREFETCH_IN_ALL = 100;
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final RabbitMq broker;
    private final List<String> queues;
    private final @Nullable Partitions partitions;
    private final int prefetch;
    private final SharedLine line;
    private volatile List<QueueReader> readers = List.of();
    private boolean used;

    private RabbitSource(RabbitMq broker, List<String> queues, @Nullable Partitions partitions, int prefetch) {
        this.broker = broker;
        this.queues = queues;
        this.partitions = partitions;
        this.prefetch = prefetch;
        this.line = new SharedLine(broker, partitions);
    }

    static RabbitSource ofQueues(RabbitMq broker, String[] queues) {
        // Two consumers of one queue would undo its order.
        List<String> names = Arrays.stream(queues)
                .map(queue -> Checks.shortString("queue's name", queue))
                .distinct()
                .toList();
        if (names.isEmpty() || names.contains("")) {
            throw new IllegalArgumentException("The source has no queue, or one without a name. Name each queue.");
        }
        return new RabbitSource(broker, names, null, defaultPrefetch(names.size()));
    }

    static RabbitSource ofPartitions(RabbitMq broker, Partitions partitions) {
        return new RabbitSource(broker, partitions.queues(), partitions, defaultPrefetch(partitions.count()));
    }

    /**
     * Returns a source like this one that holds up to so many messages of each queue in memory. By default the
     * queues share 100. A
     * low number makes small transactions; a high one, with large messages, fills the heap.
     */
    public RabbitSource prefetch(int messages) {
        return new RabbitSource(broker, queues, partitions, Checks.between("prefetch", messages, 1, 65_535));
    }

    @Override
    public synchronized void start(Intake intake) {
        if (used) {
            throw new IllegalStateException("This source was started or closed before. Make one for each inbox.");
        }
        used = true;
        readers = queues.stream()
                .map(queue -> new QueueReader(broker, line, queue, partitions, prefetch, intake))
                .toList();
        readers.forEach(QueueReader::start);
    }

    /** Connects, and looks for the queues unless they are partitions. It declares nothing. */
    @Override
    public void check() throws IOException {
        try (Line probe = broker.line("check")) {
            Channel channel = probe.newChannel();
            if (partitions != null) {
                partitions.requireNoMore(probe);
            } else {
                for (String queue : queues) {
                    channel.queueDeclarePassive(queue);
                }
            }
        } catch (IOException | ShutdownSignalException e) {
            throw Faults.at(broker, e);
        }
    }

    @Override
    public List<String> problems() {
        return readers.stream()
                .map(QueueReader::problem)
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public synchronized void close() {
        used = true;
        readers.forEach(QueueReader::stop);
        long end = System.nanoTime() + DRAIN_NANOS;
        try {
            for (QueueReader reader : readers) {
                reader.awaitAcknowledgements(end);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            line.close();
        }
    }

    @Override
    public String toString() {
        return "the queues " + queues + " of " + broker;
    }

    private static int defaultPrefetch(int queues) {
        return Math.max(2, PREFETCH_IN_ALL / queues);
    }
}
