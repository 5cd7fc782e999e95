package dev.waybill.modulith;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ReturnListener;
import com.rabbitmq.client.ShutdownSignalException;
import dev.waybill.NoEffect;
import dev.waybill.PermanentFailure;
import dev.waybill.ServiceDown;
import dev.waybill.UnknownOutcome;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageProperties;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.connection.RabbitUtils;
import org.springframework.amqp.rabbit.connection.RoutingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitMessageOperations;
import org.springframework.amqp.rabbit.core.RabbitMessagingTemplate;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.support.DefaultMessagePropertiesConverter;
import org.springframework.amqp.rabbit.support.MessagePropertiesConverter;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.messaging.MessageHeaders;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Sends through the application's template and connection, but on channels of its own. So each send is confirmed and
 * mandatory, though the application has turned on neither confirms nor returns, and its own sends stay as they are.
 */
final class RabbitBroker implements Broker {

    private static final MessagePropertiesConverter PROPERTIES = new DefaultMessagePropertiesConverter();
    private static final int MAX_NAME_BYTES = 255;
    private static final int TX_CLASS = 90;

    private final RabbitMessagingTemplate messaging;
    private final RabbitTemplate template;
    private final boolean mandatory;
    private final Deque<Channel> idle = new ConcurrentLinkedDeque<>();
    /** Opening and closing a channel ignore interrupts, and last for as long as the broker blocks the connection. */
    private final ExecutorService channels;

    RabbitBroker(RabbitMessagingTemplate messaging, boolean mandatory) {
        this.messaging = messaging;
        this.template = messaging.getRabbitTemplate();
        this.mandatory = mandatory;
        var threads = new CustomizableThreadFactory("waybill-modulith-channels-");
        threads.setDaemon(true);
        this.channels = new ThreadPoolExecutor(0, 1, 10, SECONDS, new LinkedBlockingQueue<>(), threads);
    }

    static Optional<Broker> find(BeanFactory beans) {
        if (!(beans.getBeanProvider(RabbitMessageOperations.class).getIfUnique()
                instanceof RabbitMessagingTemplate found)) {
            return Optional.empty();
        }
        boolean mandatory =
                beans.getBean(Environment.class).getProperty("spring.rabbitmq.template.mandatory", Boolean.class, true);
        // A mock answers null.
        Optional<ConnectionFactory> connections =
                Optional.ofNullable(found.getRabbitTemplate()).map(RabbitTemplate::getConnectionFactory);
        return connections
                .filter(factory -> !(factory instanceof RoutingConnectionFactory))
                .map(factory -> new RabbitBroker(found, mandatory));
    }

    @Override
    public StoredMessage convert(String target, @Nullable String key, Object payload, Map<String, Object> headers) {
        byte[] routingKey = requireNonNullElse(key, template.getRoutingKey()).getBytes(UTF_8);
        if (routingKey.length > MAX_NAME_BYTES || target.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException("The exchange or the routing key of this externalized event takes more"
                    + " than the " + MAX_NAME_BYTES + " bytes that RabbitMQ allows. Shorten it.");
        }
        Object wrapped = requireNonNull(
                messaging.getMessageConverter().toMessage(payload, new MessageHeaders(headers)),
                "The RabbitMessagingTemplate's converter does not take this payload.");
        Message message = messaging.getAmqpMessageConverter().toMessage(wrapped, new MessageProperties());
        try {
            byte[] properties = PROPERTIES
                    .fromMessageProperties(message.getMessageProperties(), template.getEncoding())
                    .toFrame(0, message.getBody().length)
                    .getPayload();
            return new StoredMessage(target, routingKey, message.getBody(), null, properties);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void send(StoredMessage stored, String id) throws IOException, InterruptedException, ExecutionException {
        Message message = restore(stored);
        message.getMessageProperties().setHeader(ID_HEADER, id);
        String routingKey = new String(requireNonNull(stored.key()), UTF_8);
        AtomicBoolean returned = new AtomicBoolean();
        boolean confirmed;

        Channel channel = borrow();
        try {
            // A return comes before its confirm, on the same thread.
            ReturnListener returns = channel.addReturnListener(back -> returned.set(true));
            template.doSend(channel, stored.target(), routingKey, message, mandatory, null);
            // A transacted template has committed, which says as much as a confirm.
            confirmed = template.isChannelTransacted() || channel.waitForConfirms();
            channel.removeReturnListener(returns);
        } catch (InterruptedException | RuntimeException e) {
            channels.execute(() -> RabbitUtils.closeChannel(channel));
            throw e;
        }
        idle.push(channel);

        // The plugin for delays returns every delayed message, and delivers it all the same.
        if (returned.get() && !message.getMessageProperties().getHeaders().containsKey(MessageProperties.X_DELAY)) {
            throw new NoEffect("No queue is bound to the exchange " + stored.target() + " for this message. Bind one,"
                    + " or set spring.rabbitmq.template.mandatory=false to let RabbitMQ drop such messages.");
        }
        if (!confirmed) {
            throw notQueued(stored);
        }
    }

    private static UnknownOutcome notQueued(StoredMessage message) {
        return new UnknownOutcome("A queue of the exchange " + message.target() + " is full, or has failed.");
    }

    @Override
    public RuntimeException explain(Exception failure, StoredMessage message) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof NoEffect || cause instanceof UnknownOutcome) {
                return (RuntimeException) cause;
            }
            if (cause instanceof ShutdownSignalException signal
                    && signal.getReason() instanceof AMQP.Channel.Close close) {
                if (close.getClassId() == TX_CLASS) {
                    return notQueued(message);
                }
                String text = "RabbitMQ refuses this message: " + close.getReplyText();
                return close.getReplyCode() == AMQP.PRECONDITION_FAILED
                        ? new PermanentFailure(text, cause)
                        : new NoEffect(text, cause);
            }
            // The client's own refusal, as of headers that exceed a frame.
            if (cause instanceof IllegalArgumentException && cause.equals(failure)) {
                return new PermanentFailure("This message cannot be sent to RabbitMQ: " + cause.getMessage(), cause);
            }
        }
        return new ServiceDown("RabbitMQ did not confirm a message for " + message.target() + ".", failure);
    }

    private Message restore(StoredMessage stored) throws IOException {
        var frame = new DataInputStream(new ByteArrayInputStream(requireNonNull(stored.amqp())));
        frame.readShort(); // The class's id.
        MessageProperties properties =
                PROPERTIES.toMessageProperties(new AMQP.BasicProperties(frame), null, template.getEncoding());
        // The converter reads for a consumer, and moves these to where a send would not find them.
        properties.setDeliveryMode(properties.getReceivedDeliveryMode());
        properties.setUserId(properties.getReceivedUserId());
        return new Message(requireNonNull(stored.body()), properties);
    }

    private Channel borrow() throws InterruptedException, ExecutionException {
        while (true) {
            Channel channel = idle.poll();
            if (channel == null) {
                Future<Boolean> opening = channels.submit(() -> idle.add(open()));
                try {
                    opening.get();
                } finally {
                    opening.cancel(false);
                }
            } else if (channel.isOpen()) {
                return channel;
            }
        }
    }

    /** It closes with the application's connection. */
    private Channel open() throws IOException {
        Channel channel = requireNonNull(
                requireNonNull(template.execute(Channel::getConnection)).createChannel(),
                "The connection has no channel left.");
        if (template.isChannelTransacted()) {
            channel.txSelect();
        } else {
            channel.confirmSelect();
        }
        return channel;
    }
}
