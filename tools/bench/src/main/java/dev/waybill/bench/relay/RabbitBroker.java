package dev.waybill.bench.relay;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.waybill.Event;
import dev.waybill.cli.CommandFailure;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.spi.CloudEvents;
import dev.waybill.spi.Destination;
import java.io.IOException;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import javax.net.ssl.SSLContext;

/** RabbitMQ, with one durable queue of the virtual host's default type for each run. */
final class RabbitBroker implements Broker {

    private static final int PERSISTENT = 2;

    private final RabbitMq rabbit;
    private final ConnectionFactory factory = new ConnectionFactory();

    RabbitBroker(String uri) {
        try {
            if (uri.startsWith("amqps:")) {
                // Left to itself, the client may trust any certificate.
                factory.useSslProtocol(SSLContext.getDefault());
                factory.enableHostnameVerification();
            }
            factory.setUri(uri);
            rabbit = RabbitMq.at(uri);
        } catch (URISyntaxException | GeneralSecurityException | IllegalArgumentException e) {
            // Its message would show the password.
            throw CommandFailure.usage("--rabbitmq must look like amqp://USER:PASSWORD@HOST:PORT/VHOST.");
        }
        if (factory.getVirtualHost().isEmpty()) {
            factory.setVirtualHost("/");
        }
        factory.setAutomaticRecoveryEnabled(false);
        factory.setConnectionTimeout(10_000);
    }

    @Override
    public String name() {
        return "rabbitmq";
    }

    @Override
    public Target create(String name) {
        try (Connection connection = factory.newConnection()) {
            connection.createChannel().queueDeclare(name, true, false, false, Map.of());
        } catch (IOException | TimeoutException e) {
            throw CommandFailure.failed("Could not declare a queue on " + rabbit + ": " + reason(e));
        }
        return new Queue(name);
    }

    private static String reason(Exception e) {
        return String.valueOf(e.getMessage() == null && e.getCause() != null ? e.getCause() : e);
    }

    private final class Queue implements Target {

        private final String name;

        Queue(String name) {
            this.name = name;
        }

        @Override
        public Destination destination() {
            return rabbit.toExchange("").routingKey(name);
        }

        /** It never stops for a confirm, so only the broker's flow control holds it back. */
        @Override
        public void send(int count, IntFunction<Event<byte[]>> events) throws Exception {
            try (Connection connection = factory.newConnection()) {
                Channel channel = connection.createChannel();
                channel.confirmSelect();
                for (int number = 0; number < count; number++) {
                    Event<byte[]> event = events.apply(number);
                    Map<String, Object> headers = new HashMap<>();
                    CloudEvents.attributes(event).forEach((key, value) -> headers.put("cloudEvents:" + key, value));
                    BasicProperties properties = new BasicProperties.Builder()
                            .deliveryMode(PERSISTENT)
                            .messageId(event.id())
                            .type(event.type())
                            .contentType(event.contentType())
                            .headers(headers)
                            .build();
                    channel.basicPublish("", name, true, properties, event.payload());
                }
                channel.waitForConfirmsOrDie(TimeUnit.MINUTES.toMillis(10));
            }
        }

        @Override
        public void read(Consumer<byte[]> bodies) throws Exception {
            try (Connection connection = factory.newConnection()) {
                Channel channel = connection.createChannel();
                CountDownLatch left = new CountDownLatch(Math.toIntExact(channel.messageCount(name)));
                channel.basicConsume(
                        name,
                        true,
                        (tag, message) -> {
                            bodies.accept(message.getBody());
                            left.countDown();
                        },
                        tag -> {});
                if (!left.await(10, TimeUnit.MINUTES)) {
                    throw CommandFailure.failed("The queue " + name + " could not be read back in 10 minutes.");
                }
            }
        }

        @Override
        public void close() {
            try (Connection connection = factory.newConnection()) {
                connection.createChannel().queueDelete(name);
            } catch (IOException | TimeoutException e) {
                throw CommandFailure.failed("Could not delete the queue " + name + ": " + reason(e));
            }
        }
    }
}
