package dev.waybill.rabbitmq;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A consistent-hash exchange, and its queues {@code name.0} and up. Senders and receivers both declare it. */
record Partitions(String name, int count) {

    /**
     * Past its delivery limit, 20 by default, a quorum queue drops a message. This one is out of reach; -1 for "none"
     * is understood only from RabbitMQ 4.0.
     */
    private static final Map<String, Object> QUEUE_ARGUMENTS =
            Map.of("x-queue-type", "quorum", "x-single-active-consumer", true, "x-delivery-limit", Integer.MAX_VALUE);

    private static final String EQUAL_WEIGHT = "1";

    Partitions {
        if (Checks.required("name of the partitions", name).isBlank()
                || name.startsWith("amq.")
                || name.contains("{")) {
            throw new IllegalArgumentException("The partitions cannot be named \"" + name
                    + "\". Give a plain name, which is no template and does not begin with amq.");
        }
        Checks.between("number of partitions", count, 1, 64);
        Checks.shortString("name of the last partition", name + "." + count);
    }

    List<String> queues() {
        return IntStream.range(0, count).mapToObj(this::queue).toList();
    }

    /** Everyone binds in the same order before sending, so all see one complete hash ring. */
    void declare(Line line) throws IOException {
        requireNoMore(line);
        Channel channel = line.newChannel();
        try {
            channel.exchangeDeclare(name, "x-consistent-hash", true);
            for (String queue : queues()) {
                channel.queueDeclare(queue, true, false, false, QUEUE_ARGUMENTS);
                channel.queueBind(queue, name, EQUAL_WEIGHT);
            }
        } catch (IOException e) {
            String fault = Faults.describe(e);
            String advice = fault.contains("exchange type") ? " Enable rabbitmq_consistent_hash_exchange." : "";
            throw new IOException("The partitions " + name + " cannot be declared: " + fault + "." + advice, e);
        } finally {
            channel.abort();
        }
    }

    /** With too low a count, the other queues would fill and nobody would read them. */
    void requireNoMore(Line line) throws IOException {
        Channel channel = line.newChannel();
        try {
            channel.queueDeclarePassive(queue(count));
        } catch (IOException e) {
            if (Faults.isNotFound(e)) {
                return;
            }
            throw e;
        }
        channel.abort();
        throw new IOException("The queue " + queue(count) + " exists, so " + name + " has more than " + count
                + " partitions. Give every sender and receiver the same number.");
    }

    private String queue(int number) {
        return name + "." + number;
    }
}
