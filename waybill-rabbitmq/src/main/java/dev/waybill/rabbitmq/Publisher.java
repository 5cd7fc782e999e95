package dev.waybill.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gets batches to the broker over one connection, one batch at a time.
 *
 * <p>The broker answers a message that is too large, or for a missing exchange, by closing the channel. It does not say
 * which message it means, and the confirms of those before it are lost, so they would be sent twice. Therefore a message
 * goes alone unless its exchange has already taken one as large. If a pipeline is closed all the same, what is left
 * of it goes one by one.
 */
final class Publisher {

    private static final Comparator<Outgoing> LARGEST_FIRST =
            Comparator.<Outgoing>comparingInt(message -> message.body().length).reversed();

    private final Line line;
    private final Routing routing;
    private final Map<String, Integer> largestTaken = new HashMap<>();
    private @Nullable ConfirmChannel channel;

    Publisher(Line line, Routing routing) {
        this.line = line;
        this.routing = routing;
    }

    Line line() {
        return line;
    }

    /** Settles every message, or throws because of something that is none's fault. It has no deadline of its own. */
    void publish(List<Outgoing> batch) throws IOException, InterruptedException {
        List<Outgoing> left = new ArrayList<>(batch);
        left.sort(LARGEST_FIRST);
        for (Outgoing message : left) {
            if (message.body().length > largestTaken.getOrDefault(target(message), -1)) {
                publishAlone(message);
            }
        }
        try {
            left = unsettled(batch);
            while (!left.isEmpty()) {
                channel().publish(left);
                left = unsettled(left);
            }
        } catch (ShutdownSignalException e) {
            if (Faults.channelError(e) == null) {
                throw e;
            }
            largestTaken.clear();
            for (Outgoing message : unsettled(batch)) {
                publishAlone(message);
            }
        }
    }

    private void publishAlone(Outgoing message) throws IOException, InterruptedException {
        if (message.isSettled()) {
            return;
        }
        ConfirmChannel open = channel();
        try {
            open.publish(List.of(message));
        } catch (ShutdownSignalException e) {
            AMQP.Channel.Close error = Faults.channelError(e);
            if (error == null || !dependsOnTheEvent(error)) {
                throw e;
            }
            message.refuse(
                    "RabbitMQ refused the event: " + error.getReplyText(),
                    error.getReplyCode() == AMQP.PRECONDITION_FAILED);
        }
        if (open.isOpen()) {
            largestTaken.merge(target(message), message.body().length, Math::max);
        }
    }

    /** The exchanges of partitions are declared together, and count as one. */
    private String target(Outgoing message) {
        Partitions partitions = routing.partitions();
        return partitions == null ? message.exchange() : partitions.name();
    }

    /** If the only exchange is missing or forbidden, every event would fail alike: that is an outage. */
    private boolean dependsOnTheEvent(AMQP.Channel.Close error) {
        return error.getReplyCode() == AMQP.PRECONDITION_FAILED
                || error.getReplyText().contains("access to topic")
                || !routing.exchange().isConstant();
    }

    private ConfirmChannel channel() throws IOException {
        Partitions partitions = routing.partitions();
        if (channel == null && partitions != null) {
            partitions.declareQueuesAndBuckets(line);
        }
        if (channel == null || !channel.isOpen()) {
            channel = new ConfirmChannel(line, partitions);
        }
        return channel;
    }

    private static List<Outgoing> unsettled(List<Outgoing> messages) {
        return messages.stream().filter(message -> !message.isSettled()).toList();
    }
}
