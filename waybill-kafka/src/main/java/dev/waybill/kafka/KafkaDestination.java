package dev.waybill.kafka;

import dev.waybill.Event;
import dev.waybill.spi.Destination;
import dev.waybill.spi.NameTemplate;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a call's events on another thread, because making and closing a producer can wait on DNS or a login without any
 * limit. A producer that still holds a record at the end is closed: by then another node may have taken the lane, and
 * sent that record's successor.
 */
final class KafkaDestination implements Destination {

    /** The most that is kept back from a deadline, for closing the producer before the lane is given up. */
    private static final Duration RESERVE = Duration.ofMillis(500);

    private final ClientSettings settings;
    private final NameTemplate topic;
    private final Producers producers;
    private final Topics topics;
    private final MissingTopics missing = new MissingTopics();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("waybill-kafka-relay"));

    KafkaDestination(ClientSettings settings, NameTemplate topic) {
        this.settings = settings;
        this.topic = topic;
        this.producers = new Producers(settings.producer());
        this.topics = new Topics(settings);
    }

    @Override
    public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
        long end = System.nanoTime() + deadline.toNanos();
        List<Parcel> parcels = events.stream().map(this::pack).toList();
        List<Parcel> sendable =
                parcels.stream().filter(parcel -> parcel.receipt == null).toList();
        long reserve = Math.min(RESERVE.toNanos(), deadline.toNanos() / 5);
        Throwable error = sendable.isEmpty() ? null : shipAside(sendable, end - reserve, end - reserve / 4);

        List<Receipt> receipts = new ArrayList<>(parcels.size());
        Receipt unconfirmed = null;
        for (Parcel parcel : parcels) {
            Receipt receipt = parcel.receipt;
            if (receipt == null && unconfirmed == null) {
                unconfirmed = new Receipt.Unconfirmed(
                        error == null
                                ? new KafkaException(
                                        settings + " did not confirm within " + deadline.toMillis() + " ms.")
                                : settings.failure("cannot be used", error));
            }
            receipts.add(Objects.requireNonNullElse(receipt, unconfirmed));
        }
        return receipts;
    }

    @Override
    public void check() throws InterruptedException {
        try (Topics own = new Topics(settings)) {
            Node broker = own.anyBroker();
            if (topic.isConstant()) {
                String name = topic.toString();
                Throwable obstacle = own.obstacles(List.of(name)).join().get(name);
                boolean absent = obstacle instanceof UnknownTopicOrPartitionException;
                if (obstacle != null && !(absent && own.areCreatedOnFirstUse(broker))) {
                    throw settings.failure((absent ? "has no topic " : "gives no access to ") + name, obstacle);
                }
            }
        }
    }

    @Override
    public void close() {
        producers.closeOn(threads);
        topics.close();
        Threads.awaitEnd(threads, Duration.ofSeconds(1));
    }

    @Override
    public String toString() {
        return settings + ", topic " + topic;
    }

    private Parcel pack(Event<byte[]> event) {
        try {
            String name = topic.render(event);
            if (!Topics.isLegal(name)) {
                throw new IllegalArgumentException(Topics.illegal(name));
            }
            return new Parcel(Records.outgoing(name, event));
        } catch (IllegalArgumentException e) {
            Parcel refused = new Parcel(Records.outgoing(topic.toString(), event));
            refused.receipt = new Receipt.Refused(e, true);
            return refused;
        }
    }

    /** Returns what stopped the shipment as a whole, if anything but time did. */
    private @Nullable Throwable shipAside(List<Parcel> parcels, long stopAt, long returnBy) {
        Future<?> shipping = threads.submit(() -> {
            ship(parcels, stopAt);
            return true;
        });
        try {
            shipping.get(returnBy - System.nanoTime(), TimeUnit.NANOSECONDS);
            return null;
        } catch (ExecutionException e) {
            return e.getCause();
        } catch (TimeoutException e) {
            return null;
        } catch (InterruptedException e) {
            shipping.cancel(true);
            Thread.currentThread().interrupt();
            return e;
        }
    }

    private void ship(List<Parcel> parcels, long stopAt) throws InterruptedException {
        Producer<byte[], byte[]> producer = producers.take();
        boolean clean = false;
        try {
            Shipment shipment = new Shipment(producer, settings, topics, missing, parcels);
            shipment.run(stopAt);
            clean = shipment.leavesProducerClean();
        } finally {
            if (clean) {
                producers.giveBack(producer);
            } else {
                Producers.discard(producer);
            }
        }
    }
}
