package dev.waybill.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves one queue's messages into the inbox, on a thread and a channel of its own.
 *
 * <p>It never hands a message back: prefetched ones would overtake it, and a quorum queue drops what comes back too
 * often. While the database is down it holds its batch and offers it again.
 */
final class QueueReader {

    private static final Logger LOG = LoggerFactory.getLogger(RabbitSource.class);
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    private final RabbitMq broker;
    private final SharedLine line;
    private final String queue;
    private final int prefetch;
    private final Intake intake;
    private final Thread thread;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile @Nullable Deliveries deliveries;
    private volatile @Nullable String problem;
    private long pauseMillis = FIRST_PAUSE_MILLIS;
    private long recoveredAt = System.nanoTime();

    QueueReader(RabbitMq broker, SharedLine line, String queue, int prefetch, Intake intake) {
        this.broker = broker;
        this.line = line;
        this.queue = queue;
        this.prefetch = prefetch;
        this.intake = intake;
        this.thread = Line.daemons("reader-" + queue).newThread(this::run);
    }

    void start() {
        thread.start();
    }

    @Nullable
    String problem() {
        return problem;
    }

    /** A batch that is being stored is still acknowledged. */
    void stop() {
        stopped.countDown();
        Deliveries current = deliveries;
        if (current != null) {
            current.end(new IOException("The source is closed."));
        }
    }

    /** Waits only if it is consuming, because one that is still connecting has nothing to acknowledge. */
    void awaitAcknowledgements(long end) throws InterruptedException {
        if (deliveries != null) {
            TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
        }
    }

    private void run() {
        try {
            while (running()) {
                try {
                    consume();
                } catch (IOException | RuntimeException e) {
                    line.doubtPartitions();
                    pause("The queue " + queue + " of " + broker + " cannot be read: " + Faults.describe(e), e);
                }
            }
        } catch (InterruptedException | Error e) {
            problem = "The queue " + queue + " is no longer read, because of " + e + ". Restart the node.";
            LOG.error("{}", problem, e);
        }
    }

    private void consume() throws IOException, InterruptedException {
        Channel channel = line.newChannel();
        try {
            Deliveries arriving = Deliveries.subscribe(channel, queue, prefetch);
            deliveries = arriving;
            recovered();
            while (running()) {
                List<Delivery> batch = arriving.take();
                if (store(batch.stream().map(Incoming::read).toList())) {
                    channel.basicAck(batch.get(batch.size() - 1).getEnvelope().getDeliveryTag(), true);
                }
            }
        } finally {
            // Unlike basic.cancel, this puts the rest back before the next consumer gets anything.
            channel.abort();
            deliveries = null;
        }
    }

    /** False if the source was closed first. */
    private boolean store(List<IncomingMessage> batch) throws InterruptedException {
        while (running()) {
            try {
                intake.accept(batch);
                recovered();
                return true;
            } catch (RuntimeException e) {
                pause("Messages from the queue " + queue + " cannot be stored: " + Faults.describe(e), e);
            }
        }
        return false;
    }

    private void pause(String trouble, Exception cause) throws InterruptedException {
        // A subscription that breaks as soon as it is made must slow down too.
        if (problem == null && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - recoveredAt) > LONGEST_PAUSE_MILLIS) {
            pauseMillis = FIRST_PAUSE_MILLIS;
        }
        if (running() && !trouble.equals(problem)) {
            LOG.warn("{}", trouble);
            LOG.debug("Its cause:", cause);
            problem = trouble;
        }
        long millis = ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis);
        if (!stopped.await(millis, TimeUnit.MILLISECONDS)) {
            pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
        }
    }

    private void recovered() {
        if (problem != null) {
            LOG.info("The queue {} is being read again.", queue);
            problem = null;
            recoveredAt = System.nanoTime();
        }
    }

    private boolean running() {
        return stopped.getCount() > 0;
    }
}
