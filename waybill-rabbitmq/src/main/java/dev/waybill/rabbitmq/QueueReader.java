package dev.waybill.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
 *
 * <p>A partition's arguments give it one consumer at a time and no delivery limit. A queue of the user's may have any
 * arguments, so a {@link ReaderLock} and a {@link HoldingQueue} do those two jobs for it.
 */
final class QueueReader {

    private static final Logger LOG = LoggerFactory.getLogger(RabbitSource.class);
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 5000;
    private static final long STANDBY_POLL_MILLIS = 500;
    private static final Duration REST_OF_PREFETCH = Duration.ofMillis(250);

    private final RabbitMq broker;
    private final SharedLine line;
    private final String queue;
    private final @Nullable Partitions partitions;
    private final ReaderLock lock;
    private final HoldingQueue holding;
    private final int prefetch;
    private final Intake intake;
    private final Thread thread;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile @Nullable Deliveries deliveries;
    private volatile @Nullable String problem;
    private long pauseMillis = FIRST_PAUSE_MILLIS;
    private long recoveredAt = System.nanoTime();

    QueueReader(
            RabbitMq broker,
            SharedLine line,
            String queue,
            @Nullable Partitions partitions,
            int prefetch,
            Intake intake) {
        this.broker = broker;
        this.line = line;
        this.queue = queue;
        this.partitions = partitions;
        this.lock = new ReaderLock(queue);
        this.holding = new HoldingQueue(broker, queue);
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
                    consume(line.get());
                    standBy();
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

    /** Returns when the source is closed, or to let another node read. */
    private void consume(Line connection) throws IOException, InterruptedException {
        Channel channel = connection.newChannel();
        try {
            if (partitions != null) {
                readPartition(connection, channel, partitions);
            } else {
                readUsersQueue(connection, channel);
            }
        } finally {
            // Unlike basic.cancel, this puts the rest back before the next consumer gets anything.
            channel.abort();
            deliveries = null;
        }
    }

    private void readPartition(Line connection, Channel channel, Partitions all)
            throws IOException, InterruptedException {
        Deliveries arriving = new Deliveries();
        subscribe(channel, arriving);
        Set<String> pinned = new HashSet<>();
        while (running()) {
            List<Delivery> batch = arriving.take();
            for (Delivery each : batch) {
                if (pinned.add(each.getEnvelope().getExchange())) {
                    all.pin(connection, each.getEnvelope().getExchange(), queue);
                }
            }
            store(channel, batch);
        }
    }

    private void readUsersQueue(Line connection, Channel channel) throws IOException, InterruptedException {
        Deliveries arriving = new Deliveries();
        // Asking first spares the broker's log a refusal for each poll. Asking again waits for a dead reader's
        // messages, which may come back after its lock has gone.
        if (!awaitNoConsumer(channel, queue)
                || !lock.take(channel, arriving::end)
                || !awaitNoConsumer(channel, queue)) {
            return;
        }
        storeHeld(connection, channel);
        if (!running()) {
            return;
        }
        subscribe(channel, arriving);
        if (lock.isForbidden() && channel.consumerCount(queue) > 1) {
            return;
        }
        while (running()) {
            List<Delivery> batch = arriving.take();
            if (HoldingQueue.isNeededFor(batch)) {
                while (HoldingQueue.isNeededFor(batch) && holding.add(batch)) {
                    acknowledge(channel, batch);
                    batch = arriving.poll(REST_OF_PREFETCH);
                }
                storeHeld(connection, channel);
            }
            store(channel, batch);
        }
    }

    /** False if the source was closed first. */
    private boolean awaitNoConsumer(Channel channel, String name) throws IOException, InterruptedException {
        for (int polls = 0; running() && channel.consumerCount(name) > 0; polls++) {
            if (polls == 0) {
                LOG.info("The queue {} has another consumer, so this node stands by.", name);
            }
            standBy();
        }
        return running();
    }

    private void standBy() throws InterruptedException {
        if (running()) {
            recovered();
            sleep(STANDBY_POLL_MILLIS);
        }
    }

    private void subscribe(Channel channel, Deliveries arriving) throws IOException {
        arriving.subscribe(channel, queue, prefetch);
        deliveries = arriving;
        recovered();
    }

    /** One at a time, because the broker takes back several that were fetched singly in any order. */
    private void storeHeld(Line connection, Channel channel) throws IOException, InterruptedException {
        if (!holding.exists(connection) || !awaitNoConsumer(channel, holding.name())) {
            return;
        }
        while (running()) {
            Delivery next = holding.fetch(channel);
            if (next == null) {
                return;
            }
            if (offer(List.of(next))) {
                channel.basicAck(next.getEnvelope().getDeliveryTag(), false);
            }
        }
    }

    private void store(Channel channel, List<Delivery> batch) throws IOException, InterruptedException {
        if (!batch.isEmpty() && offer(batch)) {
            acknowledge(channel, batch);
        }
    }

    private static void acknowledge(Channel channel, List<Delivery> batch) throws IOException {
        channel.basicAck(batch.get(batch.size() - 1).getEnvelope().getDeliveryTag(), true);
    }

    /** False if the source was closed first. */
    private boolean offer(List<Delivery> batch) throws InterruptedException {
        List<IncomingMessage> messages = batch.stream().map(Incoming::read).toList();
        while (running()) {
            try {
                intake.accept(messages);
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
        sleep(pauseMillis);
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
    }

    /** For a random time, so that nodes do not act in step. Closing the source ends it. */
    private void sleep(long mostMillis) throws InterruptedException {
        boolean unused =
                stopped.await(ThreadLocalRandom.current().nextLong(mostMillis / 2, mostMillis), TimeUnit.MILLISECONDS);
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
