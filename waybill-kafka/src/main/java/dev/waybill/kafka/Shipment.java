package dev.waybill.kafka;

import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * One call's records on their way, through a producer that never blocks. A record waits here until the producer knows
 * its topic and has room, so that none holds up another. If some take long, the cluster is asked about their topics.
 */
final class Shipment {

    private static final long TICK = Duration.ofMillis(5).toNanos();
    private static final long INQUIRY_INTERVAL = Duration.ofMillis(250).toNanos();
    private static final int MAX_RESENDS = 2;

    private final Producer<byte[], byte[]> producer;
    private final ClientSettings settings;
    private final Topics topics;
    private final MissingTopics missing;
    private final List<Parcel> parcels;
    private final BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();
    private final List<Parcel> waiting;
    private int open;
    private @Nullable CompletableFuture<Map<String, Throwable>> inquiry;
    private long nextInquiry;
    private boolean producerFailed;

    /** @param atOnce whether the producer turned the record down without taking it */
    private record Reply(Parcel parcel, @Nullable Exception error, boolean atOnce) {}

    Shipment(
            Producer<byte[], byte[]> producer,
            ClientSettings settings,
            Topics topics,
            MissingTopics missing,
            List<Parcel> parcels) {
        this.producer = producer;
        this.settings = settings;
        this.topics = topics;
        this.missing = missing;
        this.parcels = parcels;
        this.waiting = new ArrayList<>(parcels);
        this.open = parcels.size();
        boolean suspect = parcels.stream().anyMatch(parcel -> missing.contains(parcel.topic()));
        this.nextInquiry = System.nanoTime() + (suspect ? 0 : INQUIRY_INTERVAL);
    }

    /** Returns when each parcel has its receipt, or at the deadline, which is by {@link System#nanoTime}. */
    void run(long deadline) throws InterruptedException {
        while (open > 0 && deadline - System.nanoTime() > 0) {
            handOver(deadline);
            inquire();
            Reply reply = open == 0 ? null : replies.poll(TICK, TimeUnit.NANOSECONDS);
            for (; reply != null; reply = replies.poll()) {
                hear(reply);
            }
        }
    }

    /** Whether the producer is sound, and holds nothing that it might write later. */
    boolean leavesProducerClean() {
        return !producerFailed && parcels.stream().noneMatch(parcel -> parcel.handedOver);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback gets the same result.
    private void handOver(long deadline) {
        Thread own = Thread.currentThread();
        Map<String, Boolean> known = new HashMap<>();
        for (Parcel parcel : waiting) {
            if (parcel.receipt == null
                    && deadline - System.nanoTime() > 0
                    && known.computeIfAbsent(parcel.topic(), this::isKnown)) {
                parcel.handedOver = true;
                producer.send(
                        parcel.record,
                        (written, error) -> replies.add(new Reply(parcel, error, Thread.currentThread() == own)));
            }
        }
        waiting.removeIf(parcel -> parcel.handedOver || parcel.receipt != null);
    }

    /** Asking also makes the producer look the topic up. */
    private boolean isKnown(String topic) {
        try {
            producer.partitionsFor(topic);
            return true;
        } catch (TimeoutException | TopicAuthorizationException | InvalidTopicException notYet) {
            // The producer's word on a topic may be old. The inquiry decides.
            return false;
        }
    }

    private void hear(Reply reply) {
        Parcel parcel = reply.parcel();
        Exception error = reply.error();
        parcel.handedOver = false;
        if (error == null) {
            missing.found(parcel.topic());
            settle(parcel, Receipt.CONFIRMED);
        } else if (isRefusal(error)) {
            refuse(parcel, error);
        } else if (reply.atOnce() && error instanceof TimeoutException) {
            // The producer's buffer is full.
            waiting.add(parcel);
        } else if (error.getClass() == KafkaException.class && parcel.resends++ < MAX_RESENDS) {
            // That is how the client fails the innocent records of a batch with an invalid one.
            waiting.add(parcel);
        } else {
            producerFailed = true;
            settle(parcel, new Receipt.Unconfirmed(settings.failure("did not confirm", error)));
        }
    }

    private void inquire() {
        if (inquiry == null && System.nanoTime() - nextInquiry >= 0) {
            Set<String> names = parcels.stream()
                    .filter(parcel -> parcel.receipt == null)
                    .map(Parcel::topic)
                    .collect(Collectors.toSet());
            inquiry = topics.obstacles(names);
        } else if (inquiry != null && inquiry.isDone()) {
            inquiry.join().forEach(this::judge);
            inquiry = null;
            nextInquiry = System.nanoTime() + INQUIRY_INTERVAL;
        }
    }

    private void judge(String topic, Throwable obstacle) {
        if (obstacle instanceof AuthenticationException denied) {
            throw denied;
        }
        boolean gone = obstacle instanceof UnknownTopicOrPartitionException && missing.staysMissing(topic);
        for (Parcel parcel : parcels) {
            // If the producer has the record, it hears of any other obstacle itself.
            if (parcel.topic().equals(topic) && (gone || (isRefusal(obstacle) && !parcel.handedOver))) {
                refuse(parcel, obstacle);
            } else if (parcel.topic().equals(topic) && obstacle instanceof TimeoutException && !parcel.handedOver) {
                // Nothing of it is on its way, so the lane need not keep its transaction open until the deadline.
                settle(parcel, new Receipt.Unconfirmed(settings.failure("does not answer", obstacle)));
            }
        }
    }

    private void refuse(Parcel parcel, Throwable error) {
        if (parcel.receipt == null) {
            String what = error instanceof UnknownTopicOrPartitionException
                    ? "has no topic " + parcel.topic()
                    : "refused the record for " + parcel.topic();
            settle(parcel, new Receipt.Refused(settings.failure(what, error), isPermanent(error)));
        }
    }

    private void settle(Parcel parcel, Receipt receipt) {
        if (parcel.receipt == null) {
            parcel.receipt = receipt;
            open--;
        }
    }

    private static boolean isRefusal(Throwable error) {
        return isPermanent(error)
                || error instanceof TopicAuthorizationException
                || error instanceof InvalidRecordException
                || error instanceof PolicyViolationException;
    }

    private static boolean isPermanent(Throwable error) {
        return error instanceof RecordTooLargeException
                || error instanceof RecordBatchTooLargeException
                || error instanceof InvalidTopicException;
    }
}
