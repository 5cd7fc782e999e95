package dev.waybill.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import dev.waybill.spi.Receipt;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps messages that a quorum queue might soon drop, in a queue that has no delivery limit. It is in the broker because
 * the database may be what is down. Its messages are older than any left in the user's queue, and are read first.
 */
final class HoldingQueue {

    private static final Logger LOG = LoggerFactory.getLogger(RabbitSource.class);

    /** AMQP does not tell a queue's limit, so this is far below the default of 20. One return is any restart's doing. */
    private static final int RETURNS = 2;

    private static final int DEADLINE_SECONDS = 10;
    private static final String ORIGINAL_EXCHANGE = "x-waybill-exchange";
    private static final Map<String, Object> ARGUMENTS =
            Map.of("x-queue-type", "quorum", "x-delivery-limit", Partitions.NO_DELIVERY_LIMIT);

    private final RabbitMq broker;
    private final String queue;
    private final String name;

    HoldingQueue(RabbitMq broker, String queue) {
        this.broker = broker;
        this.queue = queue;
        this.name = Names.beside(queue, "held");
    }

    static boolean isNeededFor(List<Delivery> batch) {
        return batch.stream()
                .anyMatch(each -> each.getEnvelope().isRedeliver()
                        && headers(each.getProperties()).get("x-delivery-count") instanceof Number returns
                        && returns.longValue() >= RETURNS);
    }

    String name() {
        return name;
    }

    /** A user who may not look for it cannot have filled it. */
    boolean exists(Line line) throws IOException {
        try {
            return line.finds(probe -> probe.queueDeclarePassive(name));
        } catch (IOException e) {
            if (Faults.hasCode(e, AMQP.ACCESS_REFUSED)) {
                return false;
            }
            throw e;
        }
    }

    /**
     * Whether the broker has confirmed a copy of each. It uses a connection of its own, and gives up in time, because an
     * alarm blocks publishers until consumers have made room.
     */
    boolean add(List<Delivery> batch) throws InterruptedException {
        List<Outgoing> copies = batch.stream().map(this::copy).toList();
        try (Line line = broker.line("holding")) {
            CompletableFuture.delayedExecutor(DEADLINE_SECONDS, TimeUnit.SECONDS)
                    .execute(line::cut);
            line.onChannel(channel -> {
                // Through an exchange of its own, a copy keeps its routing key.
                channel.exchangeDeclare(name, BuiltinExchangeType.FANOUT, true);
                channel.queueDeclare(name, true, false, false, ARGUMENTS);
                channel.queueBind(name, name, "");
            });
            new ConfirmChannel(line, null).publish(copies);
            for (Outgoing copy : copies) {
                if (copy.receipt().join() instanceof Receipt.Refused refused) {
                    throw new IOException(null, refused.cause());
                }
            }
            LOG.warn("{} messages of the queue {} keep coming back, and now wait in {}.", batch.size(), queue, name);
            return true;
        } catch (IOException | ShutdownSignalException e) {
            LOG.warn(
                    "Messages of the queue {} keep coming back, and the broker gives them up at its delivery limit."
                            + " They cannot be moved to {}: {}",
                    queue,
                    name,
                    Faults.describe(e));
            return false;
        }
    }

    /** The oldest message as it first came, or null. It stays until it is acknowledged on this channel. */
    @Nullable
    Delivery fetch(Channel channel) throws IOException {
        GetResponse held = channel.basicGet(name, false);
        if (held == null) {
            return null;
        }
        Map<String, Object> headers = headers(held.getProps());
        Object exchange = headers.remove(ORIGINAL_EXCHANGE);
        Envelope envelope = held.getEnvelope();
        return new Delivery(
                new Envelope(
                        envelope.getDeliveryTag(),
                        true,
                        exchange == null ? envelope.getExchange() : exchange.toString(),
                        envelope.getRoutingKey()),
                held.getProps().builder().headers(headers).build(),
                held.getBody());
    }

    /** Without what would let the copy expire, overtake another, or be refused as another user's. */
    private Outgoing copy(Delivery original) {
        Map<String, Object> headers = headers(original.getProperties());
        headers.put(ORIGINAL_EXCHANGE, original.getEnvelope().getExchange());
        BasicProperties properties = original.getProperties()
                .builder()
                .headers(headers)
                .deliveryMode(Outgoing.PERSISTENT)
                .expiration(null)
                .priority(null)
                .userId(null)
                .build();
        return new Outgoing(
                name,
                original.getEnvelope().getRoutingKey(),
                properties,
                original.getBody(),
                new CompletableFuture<>());
    }

    private static Map<String, Object> headers(BasicProperties properties) {
        return new LinkedHashMap<>(properties.getHeaders() == null ? Map.of() : properties.getHeaders());
    }
}
