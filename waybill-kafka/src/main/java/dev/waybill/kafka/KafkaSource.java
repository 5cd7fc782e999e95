package dev.waybill.kafka;

import dev.waybill.Intake;
import dev.waybill.spi.Checkpoints;
import dev.waybill.spi.Source;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Reads topics into an inbox, and commits a record's offset only after the inbox has stored it. Records that
 * Kafka deleted before they were read are reported by a notice, which the inbox sets aside.
 *
 * <p>A record that is not a CloudEvent in binary mode gets the headers named here, for {@link
 * dev.waybill.Inbox.Field#header}. A key or a header that is not text is given as {@code 0x} and its hexadecimal.
 */
public final class KafkaSource implements Source {

    /** The record's key, if it has one. */
    public static final String KEY = "kafka-key";

    public static final String TOPIC = "kafka-topic";
    public static final String PARTITION = "kafka-partition";
    public static final String OFFSET = "kafka-offset";

    /**
     * Topic, partition and offset together, as an id for records that have none. It does not reveal a record that its
     * producer sent twice, and it repeats if the topic is deleted and made again.
     */
    public static final String POSITION = "kafka-position";

    public static final String TIMESTAMP = "kafka-timestamp";

    /** {@code true} on a record without a value, whose payload is then empty. */
    public static final String TOMBSTONE = "kafka-tombstone";

    private static final String CONSUMER = "the consumer";
    private static final Duration WATCH_INTERVAL = Duration.ofSeconds(2);

    /** A consumer that has gone this long without an error has got over the last one. */
    private static final Duration SETTLED = Duration.ofSeconds(5);

    /** For a source that is started without a node. It notices a gap only while the group has its offsets. */
    private static final Checkpoints NO_CHECKPOINTS = new Checkpoints() {
        @Override
        public OptionalLong find(String name) {
            return OptionalLong.empty();
        }

        @Override
        public void save(Map<String, Long> positions) {}
    };

    private final ClientSettings settings;
    private final Map<String, Object> consumerSettings;
    private final String reset;
    private final String group;
    private final List<String> topics;
    private final Problems problems;
    private final CountDownLatch closing = new CountDownLatch(1);
    private final ExecutorService reader = Executors.newSingleThreadExecutor(Threads.named("waybill-kafka-inbox"));
    private final ExecutorService storer = Executors.newSingleThreadExecutor(Threads.named("waybill-kafka-store"));
    private final ExecutorService watcher = Executors.newSingleThreadExecutor(Threads.named("waybill-kafka-watch"));
    private volatile boolean skipTombstones;
    private boolean started;

    KafkaSource(ClientSettings settings, String group, List<String> topics) {
        this.settings = settings;
        this.consumerSettings = new HashMap<>(settings.consumer(group));
        this.reset = String.valueOf(consumerSettings.put("auto.offset.reset", "none"))
                .strip();
        this.group = group;
        this.topics = topics;
        this.problems = new Problems(group);
    }

    /** Passes over records without a value, unless they are CloudEvents. By default they reach the inbox. */
    public KafkaSource skipTombstones() {
        skipTombstones = true;
        return this;
    }

    @Override
    public void start(Intake intake) {
        start(intake, NO_CHECKPOINTS);
    }

    @Override
    public synchronized void start(Intake intake, Checkpoints checkpoints) {
        if (started || closing.getCount() == 0) {
            throw new IllegalStateException(this + " has been used. Make a new source for each inbox and node.");
        }
        started = true;
        reader.execute(() -> read(intake, checkpoints));
        watcher.execute(this::watch);
    }

    /** Looks for the topics and asks for the group's offsets, without joining the group. */
    @Override
    public void check() throws InterruptedException {
        try (Topics cluster = new Topics(settings)) {
            cluster.anyBroker();
            Map<String, Throwable> obstacles = cluster.obstacles(topics).join();
            for (String topic : topics) {
                Throwable obstacle = obstacles.get(topic);
                if (obstacle != null) {
                    throw explain(topic, obstacle);
                }
            }
            cluster.requireAccessToGroup(group);
        }
    }

    @Override
    public List<String> problems() {
        return problems.list();
    }

    @Override
    public synchronized void close() {
        closing.countDown();
        watcher.shutdownNow();
        Threads.awaitEnd(reader, Duration.ofSeconds(10));
        storer.shutdownNow();
        Threads.awaitEnd(watcher, Duration.ofSeconds(1));
    }

    @Override
    public String toString() {
        return settings + ", group " + group;
    }

    /** A new consumer starts from the committed offsets, so replacing one after an error loses nothing. */
    private void read(Intake intake, Checkpoints checkpoints) {
        Backoff backoff = new Backoff();
        try {
            do {
                try {
                    consume(intake, checkpoints, backoff);
                } catch (RuntimeException | Error e) {
                    problems.report(CONSUMER, settings.failure("cannot be read", e));
                }
            } while (!closing.await(backoff.next().toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void consume(Intake intake, Checkpoints checkpoints, Backoff backoff) throws InterruptedException {
        KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(consumerSettings);
        Positions positions = new Positions(consumer, group, reset, checkpoints);
        try (Member member = new Member(consumer, positions, intake, storer, problems, skipTombstones)) {
            consumer.subscribe(topics, member);
            long began = System.nanoTime();
            while (closing.getCount() > 0) {
                member.step();
                if (System.nanoTime() - began > SETTLED.toNanos()) {
                    problems.clear(CONSUMER);
                    backoff.reset();
                }
            }
        }
    }

    /** A consumer says nothing when the cluster is down or a topic is missing. */
    private void watch() {
        try (Topics cluster = new Topics(settings)) {
            do {
                Map<String, Throwable> obstacles = cluster.obstacles(topics).get();
                for (String topic : topics) {
                    Throwable obstacle = obstacles.get(topic);
                    if (obstacle == null) {
                        problems.clear("the topic " + topic);
                    } else {
                        problems.report("the topic " + topic, explain(topic, obstacle));
                    }
                }
            } while (!closing.await(WATCH_INTERVAL.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException | ExecutionException ignored) {
            // Only closing interrupts this thread, and asking for obstacles never fails.
        }
    }

    private KafkaException explain(String topic, Throwable obstacle) {
        if (obstacle instanceof UnknownTopicOrPartitionException) {
            return settings.failure("has no topic " + topic, obstacle);
        }
        return settings.failure(
                obstacle instanceof AuthorizationException ? "gives no access to " + topic : "cannot be reached",
                obstacle);
    }
}
