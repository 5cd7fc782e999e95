package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.waybill.Operations;
import dev.waybill.testing.Certificates;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From MariaDB, through a {@code jdbc:mysql:} URL, with the binlog followed and polling all but off. */
class RelayToRabbitTest {

    private static final int KEYS = 20;
    private static final List<String> QUEUES = List.of("invoices.0", "invoices.1");
    private static final Map<String, String> ENVIRONMENT = Map.of("RABBITMQ_PASSWORD", RabbitServer.PASSWORD);

    private final RabbitServer rabbit = RabbitServer.shared();

    @AutoClose
    private final TestDatabase database = MySqlServer.mariadb().newDatabase();

    @Test
    void twoProcessesSendEachEventOnceAndOneOutlivesTheBrokersRestart(@TempDir Path folder) throws Exception {
        Path config = config(folder);
        Invocation check = Invocation.in(ENVIRONMENT, "relay", "--config", config.toString(), "--check", "--json");
        assertThat(check.json().findValuesAsText("verdict")).as(check.out()).containsExactly("ok", "ok", "ok", "ok");

        try (RelayChild first = new RelayChild(config, ENVIRONMENT);
                RelayChild second = new RelayChild(config, ENVIRONMENT)) {
            first.awaitLog("change feed is live");
            second.awaitLog("change feed is live");
            publish(0, 1);
            // The queues are declared with the first event.
            Wait.until(this::queuesExist);
            publish(1, 200);
            first.terminate();
            publish(200, 300);
            assertThat(first.exitStatus()).isZero();
            awaitQueued(300);
            awaitConfirmed();

            rabbit.stop();
            publish(300, 320);
            second.awaitLog("Waybill keeps trying");
            rabbit.start();
            awaitQueued(320);

            second.terminate();
            assertThat(second.exitStatus()).isZero();
            assertThat(first.log() + second.log()).doesNotContain(RabbitServer.PASSWORD, Certificates.PASSWORD);
        } finally {
            rabbit.start();
        }
        List<Integer> received = receiveAll();
        assertThat(received)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 320).boxed().toList());
        IntStream.range(0, KEYS)
                .forEach(key -> assertThat(received.stream().filter(number -> number % KEYS == key))
                        .isSorted());
    }

    private Path config(Path folder) throws IOException {
        return Files.writeString(folder.resolve("relay.yaml"), """
                database: { url: "jdbc:mysql://127.0.0.1:%d/%s", user: root }
                cdc: true
                prefix: wb_
                subscriptions:
                  billing:
                    types: invoice.*
                    rabbitmq:
                      uri: amqps://localhost:%d
                      user: waybill
                      password: ${RABBITMQ_PASSWORD}
                      tls: { ca-certificate: "%s", key-store: "%s", key-store-password: "%s" }
                      partitions: { name: invoices, count: 2 }
                """.formatted(
                        database.server().port(),
                        database.name(),
                        rabbit.tlsPort(),
                        rabbit.certificates().authority(),
                        rabbit.certificates().clientKeyStore(),
                        Certificates.PASSWORD));
    }

    private void publish(int from, int to) {
        for (int number = from; number < to; number++) {
            database.execute("CALL wb_publish('invoice.paid', 'A-" + number % KEYS + "', '" + number + "')");
        }
    }

    private void awaitQueued(int count) throws Exception {
        try (Connection connection = connect()) {
            Channel channel = connection.createChannel();
            Wait.until(() -> queued(channel) >= count);
        }
    }

    /** A message is queued before its confirm arrives, and is rightly sent again if the broker stops in between. */
    private void awaitConfirmed() {
        Operations operations = Operations.open(database.pool(1), null, "wb_");
        Wait.until(() -> operations.status().subscriptions().get(0).backlog() == 0);
    }

    private boolean queuesExist() throws Exception {
        try (Connection connection = connect()) {
            return queued(connection.createChannel()) > 0;
        } catch (IOException notYet) {
            return false;
        }
    }

    private List<Integer> receiveAll() throws Exception {
        List<Integer> received = new CopyOnWriteArrayList<>();
        try (Connection connection = connect()) {
            Channel channel = connection.createChannel();
            long count = queued(channel);
            for (String queue : QUEUES) {
                channel.basicConsume(
                        queue,
                        true,
                        (tag, message) -> received.add(Integer.valueOf(new String(message.getBody(), UTF_8))),
                        tag -> {});
            }
            Wait.until(() -> received.size() >= count);
        }
        return received;
    }

    private static long queued(Channel channel) throws IOException {
        return channel.messageCount(QUEUES.get(0)) + channel.messageCount(QUEUES.get(1));
    }

    private Connection connect() throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(rabbit.uri());
        return factory.newConnection();
    }
}
