package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TcpProxy;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RelayTakeoverTest {

    private static final int EVENTS = 50;

    private final RabbitServer rabbit = RabbitServer.shared();

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @TempDir
    private Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "STOP"})
    void whatADeadOrFrozenProcessLeftUnconfirmedIsSentByAnother(String signal) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(rabbit.uri());
        try (Connection connection = factory.newConnection();
                TcpProxy network = new TcpProxy(rabbit.port());
                RelayChild first = relay(rabbit.uri(network.port()), "2s")) {
            Channel channel = connection.createChannel();
            List<Integer> received = consume(channel);
            first.awaitLog("Relaying from");
            publish(1, 1);
            Wait.until(this::theFirstEventIsConfirmed);

            network.silence();
            // On a busy machine the first event may have timed out and been sent again. A mark comes after all of
            // those.
            channel.basicPublish("amq.direct", database.name(), null, "0".getBytes(UTF_8));
            Wait.until(() -> received.contains(0));
            assertThat(received).containsOnly(1, 0);
            received.clear();
            publish(2, EVENTS);
            Wait.until(this::aLaneWaitsForConfirms);
            first.signal(signal);

            // Only the first needs a short timeout. After one, the second would rightly send an event again.
            try (RelayChild second = relay(rabbit.uri(), "1m")) {
                second.awaitLog("Relaying from");
                Wait.until(() -> received.contains(EVENTS));
                assertThat(received)
                        .containsExactlyElementsOf(
                                IntStream.rangeClosed(2, EVENTS).boxed().toList());
            }
        }
    }

    private RelayChild relay(String uri, String timeout) throws IOException {
        Path config = Files.writeString(
                Files.createTempFile(folder, "relay", ".yaml"), """
                poll-interval: 50ms
                subscriptions:
                  billing:
                    types: invoice.*
                    lanes: 1
                    timeout: %s
                    rabbitmq: { uri: "%s", exchange: amq.direct, routing-key: %s }
                """.formatted(timeout, uri, database.name()));
        return new RelayChild(config, Map.of("WAYBILL_URL", database.url()));
    }

    private List<Integer> consume(Channel channel) throws IOException {
        List<Integer> received = new CopyOnWriteArrayList<>();
        String queue = channel.queueDeclare().getQueue();
        channel.queueBind(queue, "amq.direct", database.name());
        channel.basicConsume(
                queue,
                true,
                (tag, message) -> received.add(Integer.valueOf(new String(message.getBody(), UTF_8))),
                tag -> {});
        return received;
    }

    private void publish(int first, int last) {
        database.execute("SELECT waybill_publish('invoice.paid', 'A-1', n::text) FROM generate_series(%d, %d) n"
                .formatted(first, last));
    }

    /** The cursor alone does not say so: a lane's first event is parked and counted before it is sent. */
    private boolean theFirstEventIsConfirmed() {
        return database.number("""
                SELECT count(*) FROM waybill_cursor WHERE position = 1 AND NOT EXISTS (SELECT FROM waybill_pending)
                """) == 1;
    }

    private boolean aLaneWaitsForConfirms() {
        return database.number("""
                SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
                  AND state = 'idle in transaction' AND state_change < now() - interval '200 ms'
                """) > 0;
    }
}
