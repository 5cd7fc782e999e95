package dev.waybill.transport.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.rabbitmq.client.AMQP.BasicProperties;
import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Waybill;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.rabbitmq.RabbitSource;
import dev.waybill.rabbitmq.Tls;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Manual;
import dev.waybill.transport.Receiver;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Runs the examples of the RabbitMQ page, and checks that they are the ones printed there. */
class RabbitManualTest extends RabbitRig {

    @Test
    void everyJavaExampleIsInThisFile() throws IOException {
        Manual.assertExamplesAreIn("docs/brokers/rabbitmq.md", RabbitManualTest.class);
    }

    @Test
    void fromOneServiceToAnother() {
        TestDatabase books = newDatabase();
        books.execute("CREATE TABLE books (id text)");
        DataSource shopDatabase = newDatabase().pool(10);
        DataSource billingDatabase = books.pool(10);
        String uri = server.uri();

        RabbitMq rabbit = RabbitMq.at(uri); // amqp://user:password@host:5672/vhost

        Waybill shop = Waybill.builder(shopDatabase)
                .relay(Relay.named("to-billing").types("sales.*").to(rabbit.toPartitions("sales", 4)))
                .start();

        Waybill billing = Waybill.builder(billingDatabase)
                .inbox(Inbox.named("from-shop").from(rabbit.fromPartitions("sales", 4)))
                .listener("books", "sales.*", (event, tx) -> book(tx.connection(), event))
                .start();

        closeLater(billing);
        publish(closeLater(shop), NewEvent.json("sales.paid", "{}").withId("4711"));
        Wait.untilAsserted(() -> assertThat(books.rows("SELECT id FROM books")).containsExactly("4711"));
    }

    @Test
    void exchangesAndQueuesOfYourOwnOverTls() throws Exception {
        admin.declare("events", "eu.sales.*", Map.of());
        admin.declare("orders");
        String uri = "amqps://localhost:" + server.tlsPort();
        String user = RabbitServer.USER;
        String password = RabbitServer.PASSWORD;
        Path caPem = server.certificates().authority();
        Path clientPem = server.certificates().clientCertificate();
        Path clientKey = server.certificates().clientKey();

        RabbitMq rabbit = RabbitMq.at(uri) // amqps://one.example,two.example
                .user(user)
                .password(password)
                .tls(Tls.defaults().caCertificate(caPem).clientCertificate(clientPem, clientKey));

        Relay relay = Relay.named("to-events")
                .types("sales.*")
                .to(rabbit.toExchange("events").routingKey("{header:region}.{type}"));

        Inbox inbox = Inbox.named("orders")
                .from(rabbit.fromQueues("orders"))
                .id(Field.header(RabbitSource.MESSAGE_ID))
                .type(Field.header(RabbitSource.ROUTING_KEY))
                .key(Field.json("/orderId"));

        Receiver receiver = new Receiver(newDatabase());
        Waybill node = start(receiver.node(inbox).relay(relay));
        byte[] order = "{\"orderId\": 7}".getBytes(UTF_8);
        admin.publish("orders", "order.placed", new BasicProperties.Builder().messageId("m-1"), order);
        assertThat(receiver.awaitApplied(1))
                .extracting(Event::id, Event::type, Event::key)
                .containsExactly(tuple("m-1", "order.placed", "7"));
        publish(node, NewEvent.json("sales.paid", "{}").withId("4711").withHeader("region", "eu"));
        Wait.until(() -> admin.channel().messageCount("events") > 0);
        assertThat(admin.drainIds("events")).containsExactly("4711");
    }

    private static void book(Connection connection, Event<byte[]> event) throws SQLException {
        Jdbc.execute(connection, "INSERT INTO books VALUES (?)", event.id());
    }
}
