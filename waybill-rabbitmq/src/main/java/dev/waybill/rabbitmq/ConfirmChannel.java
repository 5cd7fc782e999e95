package dev.waybill.rabbitmq;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import dev.waybill.spi.Receipt;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A channel in confirm mode, which turns the broker's answers into receipts. One thread publishes at a time. */
final class ConfirmChannel {

    private final Channel channel;
    private final @Nullable Partitions partitions;
    private final NavigableMap<Long, Outgoing> unanswered = new TreeMap<>();
    private final Set<Long> returned = new HashSet<>();

    ConfirmChannel(Line line, @Nullable Partitions partitions) throws IOException {
        this.channel = line.newChannel();
        this.partitions = partitions;
        // The client calls these on its reading thread, so a return is seen before its acknowledgement.
        channel.addReturnListener(this::onReturn);
        channel.addConfirmListener(
                (tag, multiple) -> onAnswer(tag, multiple, true), (tag, multiple) -> onAnswer(tag, multiple, false));
        channel.addShutdownListener(cause -> wake());
        channel.confirmSelect();
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    /**
     * Publishes and waits for the answers. If the client cannot encode a message, it is refused, those after it are left
     * unsettled, and the channel is closed.
     *
     * @throws ShutdownSignalException if the channel or the connection ends first
     */
    void publish(List<Outgoing> messages) throws IOException, InterruptedException {
        boolean spoilt = false;
        for (int i = 0; i < messages.size() && !spoilt; i++) {
            spoilt = !write(messages.get(i));
        }
        awaitAnswers();
        if (spoilt) {
            // The client may have counted a message that the broker never saw.
            channel.abort();
        }
    }

    private boolean write(Outgoing message) throws IOException {
        if (message.isSettled()) {
            // Its deadline has passed, and it will be sent again.
            return true;
        }
        long tag = channel.getNextPublishSeqNo();
        synchronized (this) {
            unanswered.put(tag, message);
        }
        try {
            channel.basicPublish(message.exchange(), message.routingKey(), true, message.properties(), message.body());
            return true;
        } catch (IllegalArgumentException e) {
            synchronized (this) {
                unanswered.remove(tag);
            }
            message.refuse("The event does not fit an AMQP message: " + e.getMessage(), true);
            return false;
        }
    }

    private synchronized void awaitAnswers() throws InterruptedException {
        while (!unanswered.isEmpty()) {
            if (!channel.isOpen()) {
                throw channel.getCloseReason();
            }
            wait();
        }
    }

    private synchronized void onReturn(Return message) {
        for (Map.Entry<Long, Outgoing> each : unanswered.entrySet()) {
            if (each.getValue().is(message) && returned.add(each.getKey())) {
                return;
            }
        }
        // An interceptor in the broker has changed it. Any of them could be meant, so none counts as delivered.
        returned.addAll(unanswered.keySet());
    }

    private synchronized void onAnswer(long tag, boolean multiple, boolean accepted) {
        Map<Long, Outgoing> answered = unanswered.subMap(multiple ? 0 : tag, true, tag, true);
        answered.forEach((each, message) -> settle(message, accepted, returned.remove(each)));
        answered.clear();
        if (unanswered.isEmpty()) {
            notifyAll();
        }
    }

    private void settle(Outgoing message, boolean accepted, boolean unroutable) {
        if (unroutable && partitions != null) {
            String reason = "The partitions " + partitions.name() + " have lost their queues.";
            message.receipt().complete(new Receipt.Unconfirmed(new IOException(reason)));
        } else if (unroutable) {
            message.refuse("No queue is bound to " + message.address() + ". Bind one.", false);
        } else if (accepted) {
            message.receipt().complete(Receipt.CONFIRMED);
        } else if (partitions != null) {
            // These queues have no limit on their length, so it is none of the event's doing.
            String reason = "A queue of the partitions " + partitions.name() + " has failed (basic.nack).";
            message.receipt().complete(new Receipt.Unconfirmed(new IOException(reason)));
        } else {
            message.refuse("A queue behind " + message.address() + " is full or has failed (basic.nack).", false);
        }
    }

    private synchronized void wake() {
        notifyAll();
    }
}
