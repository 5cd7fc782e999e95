package dev.waybill.rabbitmq;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The queues {@code name.0} and up, and the exchanges that keep each key in one of them. Senders and receivers both
 * declare them.
 *
 * <pre>
 * exchange name.2-of-4 --pin--&gt; exchange name.2 --&gt; queue name.2
 *          '--until it is pinned--&gt; consistent-hash exchange name --&gt; some queue
 * </pre>
 *
 * <p>The consistent-hash exchange, or ring, hashes a key to a bucket, and gives buckets to queues in the order in which
 * they were bound. That order changes when a queue is deleted, and on Mnesia at a restart. So the sender computes the
 * bucket itself and publishes to that bucket's exchange, which is pinned to one queue. A pin joins two exchanges, and so
 * outlasts the queue.
 *
 * <p>New partitions are pinned as they are declared. A ring that exists may be in any order, with messages queued by it,
 * and AMQP cannot ask for the order. Its buckets therefore go on through it until a receiver sees in which queue each
 * comes out, and pins it there. Pinning moves no key.
 */
record Partitions(String name, int count) {

    /**
     * Past its delivery limit, 20 by default, a quorum queue drops a message. This one is out of reach; -1 for "none"
     * is understood only from RabbitMQ 4.0.
     */
    static final int NO_DELIVERY_LIMIT = Integer.MAX_VALUE;

    private static final Map<String, Object> QUEUE_ARGUMENTS =
            Map.of("x-queue-type", "quorum", "x-single-active-consumer", true, "x-delivery-limit", NO_DELIVERY_LIMIT);

    private static final String EQUAL_WEIGHT = "1";

    Partitions {
        if (Checks.required("name of the partitions", name).isBlank()
                || name.startsWith("amq.")
                || name.contains("{")) {
            throw new IllegalArgumentException("The partitions cannot be named \"" + name
                    + "\". Give a plain name, which is no template and does not begin with amq.");
        }
        Checks.between("number of partitions", count, 1, 64);
        Checks.shortString("name of the last partition", name + "." + count + "-of-" + count);
    }

    List<String> queues() {
        return IntStream.range(0, count).mapToObj(this::queue).toList();
    }

    String exchangeOf(String routingKey) {
        return bucket(RingHash.bucket(routingKey, count), count);
    }

    /** All that a receiver needs. */
    void declareQueues(Line line) throws IOException {
        requireNoMore(line);
        boolean fresh = !hasBuckets(line, count) && !line.finds(probe -> probe.exchangeDeclarePassive(name));
        declare(line, channel -> {
            for (String queue : queues()) {
                channel.exchangeDeclare(queue, BuiltinExchangeType.FANOUT, true);
            }
            // Before the ring, so that the partitions still count as new if this is cut short.
            for (int number = 0; fresh && number < count; number++) {
                declareBucket(channel, number);
                channel.exchangeBind(queue(number), bucket(number, count), "");
            }
            channel.exchangeDeclare(name, "x-consistent-hash", true);
            for (String queue : queues()) {
                channel.queueDeclare(queue, true, false, false, QUEUE_ARGUMENTS);
                channel.queueBind(queue, name, EQUAL_WEIGHT);
                channel.queueBind(queue, queue, "");
            }
        });
    }

    /** All that a sender needs. */
    void declareQueuesAndBuckets(Line line) throws IOException {
        declareQueues(line);
        if (!hasBuckets(line, count)) {
            for (int lower = 1; lower < count; lower++) {
                if (hasBuckets(line, lower)) {
                    retire(line, lower);
                }
            }
        }
        declare(line, channel -> {
            for (int number = 0; number < count; number++) {
                declareBucket(channel, number);
            }
        });
    }

    /** Keeps the messages of this exchange, if it is a bucket's, in the queue where one of them has arrived. */
    void pin(Line line, String exchange, String queue) throws IOException {
        if (IntStream.range(0, count).anyMatch(number -> bucket(number, count).equals(exchange))) {
            // One that was deleted since has nothing to pin.
            line.finds(channel -> channel.exchangeBind(queue, exchange, ""));
        }
    }

    /** With too low a count, the other queues would fill and nobody would read them. */
    void requireNoMore(Line line) throws IOException {
        if (line.finds(probe -> probe.queueDeclarePassive(queue(count)))) {
            throw new IOException("The queue " + queue(count) + " exists, so " + name + " has more than " + count
                    + " partitions. Give every sender and receiver the same number.");
        }
    }

    /** A higher count moves keys, so their queued events go first, and senders of the lower count lose their way in. */
    private void retire(Line line, int lower) throws IOException {
        line.onChannel(channel -> {
            for (String queue : queues()) {
                if (channel.messageCount(queue) > 0) {
                    throw new IOException("The partitions " + name + " cannot grow from " + lower + " to " + count
                            + " yet, because " + queue + " still has messages. Let a receiver read them.");
                }
            }
            for (int number = 0; number < lower; number++) {
                channel.exchangeDelete(bucket(number, lower));
            }
        });
    }

    private void declare(Line line, Line.Work declarations) throws IOException {
        try {
            line.onChannel(declarations);
        } catch (IOException e) {
            String fault = Faults.describe(e);
            String advice = fault.contains("exchange type") ? " Enable rabbitmq_consistent_hash_exchange." : "";
            throw new IOException("The partitions " + name + " cannot be declared: " + fault + "." + advice, e);
        }
    }

    private void declareBucket(Channel channel, int number) throws IOException {
        channel.exchangeDeclare(
                bucket(number, count), BuiltinExchangeType.FANOUT, true, false, Map.of("alternate-exchange", name));
    }

    private boolean hasBuckets(Line line, int of) throws IOException {
        return line.finds(probe -> probe.exchangeDeclarePassive(bucket(of - 1, of)));
    }

    private String bucket(int number, int of) {
        return queue(number) + "-of-" + of;
    }

    private String queue(int number) {
        return name + "." + number;
    }
}
