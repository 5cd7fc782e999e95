package dev.waybill.transport.rabbitmq;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DeliverCallback;
import com.rabbitmq.client.Delivery;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** The tests' own way to the broker, with the plain client. */
final class Admin implements AutoCloseable {

    static final Map<String, Object> QUORUM = Map.of("x-queue-type", "quorum", "x-single-active-consumer", true);

    private static final String MARKER = "marker";
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final Connection connection;
    private final Channel channel;

    Admin() throws IOException, TimeoutException {
        connection = factory().newConnection();
        channel = connection.createChannel();
        channel.confirmSelect();
    }

    static ConnectionFactory factory() {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(RabbitServer.shared().port());
        factory.setUsername(RabbitServer.USER);
        factory.setPassword(RabbitServer.PASSWORD);
        factory.setAutomaticRecoveryEnabled(false);
        return factory;
    }

    static String newName() {
        return "test" + NAMES.incrementAndGet();
    }

    Channel channel() {
        return channel;
    }

    /** A topic exchange, and a queue of the same name that is bound to it. */
    void declare(String name, String bindingKey, Map<String, Object> queueArguments) throws IOException {
        channel.exchangeDeclare(name, "topic", true);
        channel.queueDeclare(name, true, false, false, queueArguments);
        channel.queueBind(name, name, bindingKey);
    }

    void declare(String name) throws IOException {
        declare(name, "#", Map.of());
    }

    void publish(String exchange, String routingKey, BasicProperties.Builder properties, byte[] body) throws Exception {
        channel.basicPublish(exchange, routingKey, properties.build(), body);
        channel.waitForConfirmsOrDie(Wait.DEADLINE.toMillis());
    }

    /** Takes all that is in the queue, up to a marker that it puts there. Partitions do not allow basic.get. */
    List<Delivery> drain(String queue) throws Exception {
        List<Delivery> messages = new CopyOnWriteArrayList<>();
        CountDownLatch marked = new CountDownLatch(1);
        publish("", queue, new BasicProperties.Builder().appId(MARKER), new byte[0]);
        DeliverCallback collect = (tag, delivery) -> {
            if (MARKER.equals(delivery.getProperties().getAppId())) {
                marked.countDown();
            } else {
                messages.add(delivery);
            }
        };
        String consumer = channel.basicConsume(queue, true, collect, tag -> {});
        Wait.on(marked);
        channel.basicCancel(consumer);
        return messages;
    }

    List<String> drainIds(String queue) throws Exception {
        return drain(queue).stream()
                .map(each -> each.getProperties().getMessageId())
                .toList();
    }

    @Override
    public void close() {
        connection.abort();
    }
}
