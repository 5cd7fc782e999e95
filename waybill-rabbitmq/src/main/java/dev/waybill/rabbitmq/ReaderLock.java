package dev.waybill.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The right to read a queue, held as an empty exclusive queue that goes when its holder's channel does. An exclusive
 * consumer would not do: a quorum queue accepts that flag and ignores it.
 */
final class ReaderLock {

    private static final Logger LOG = LoggerFactory.getLogger(RabbitSource.class);

    private final String queue;
    private final String name;
    private boolean forbidden;

    ReaderLock(String queue) {
        this.queue = queue;
        this.name = Names.beside(queue, "lock");
    }

    /**
     * Whether the caller may go on. If not, the channel is closed, and it tries again later.
     *
     * @param lost told if somebody deletes the lock
     */
    boolean take(Channel channel, Consumer<Exception> lost) throws IOException {
        if (forbidden) {
            return true;
        }
        try {
            channel.queueDeclare(name, false, true, true, Map.of("x-queue-type", "classic"));
            channel.basicConsume(
                    name,
                    true,
                    (tag, delivery) -> {},
                    tag -> lost.accept(new IOException("Its lock " + name + " was deleted.")));
            return true;
        } catch (IOException e) {
            if (Faults.hasCode(e, AMQP.ACCESS_REFUSED)) {
                forbidden = true;
                LOG.warn(
                        "The queue {} is read without a lock, so two nodes that begin at the same instant can reorder"
                                + " it: {}. Grant that, and restart the node.",
                        queue,
                        Faults.describe(e));
            } else if (!Faults.hasCode(e, AMQP.RESOURCE_LOCKED)) {
                throw e;
            }
            return false;
        }
    }

    /** Whether the broker's user may not declare it. Only the count of consumers keeps readers apart then. */
    boolean isForbidden() {
        return forbidden;
    }
}
