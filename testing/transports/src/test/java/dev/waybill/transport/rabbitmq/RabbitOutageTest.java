package dev.waybill.transport.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.ConnectionFactory;
import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Source;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Receiver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** A broker that is cut off, silent, short of memory or restarted. */
class RabbitOutageTest extends RabbitRig {

    private static final Duration SHORT = Duration.ofMillis(500);

    /** Far below the client's own timeouts, and far enough above the deadline for a busy machine. */
    private static final Duration OVERRUN = Duration.ofSeconds(4);

    @Test
    void confirmsStillMatchOnAFactoryThatRecoversByItself() throws Exception {
        admin.declare(name, "test.*", Map.of());
        TcpProxy proxy = newProxy();
        ConnectionFactory factory = Admin.factory();
        factory.setPort(proxy.port());
        factory.setAutomaticRecoveryEnabled(true);
        factory.setNetworkRecoveryInterval(1);
        Destination destination = closeLater(RabbitMq.using(factory).toExchange(name));
        send(destination, Sample.of("first"));

        proxy.refuse();
        assertReceipts(send(destination, Sample.of("lost")), "unconfirmed");
        proxy.restore();

        assertReceipts(
                send(destination, Sample.of("a"), Sample.of("stray").ofType("stray"), Sample.of("b")),
                CONFIRMED,
                "refused for now",
                CONFIRMED);
        assertThat(admin.drainIds(name)).containsExactly("first", "a", "b");
        assertThat(factory.isAutomaticRecoveryEnabled()).isTrue();
    }

    @Test
    void aSilentNetworkEndsAtTheDeadlineWhetherConnectedOrNot() throws Exception {
        admin.declare(name);
        TcpProxy proxy = newProxy();
        Destination destination =
                closeLater(RabbitMq.at(server.uri(proxy.port())).toExchange(name));
        send(destination, Sample.of("first"));

        proxy.silence();
        assertThat(sendInTime(destination, samples(2))).allMatch(each -> each.matches("unconfirmed.* in time."));
        assertThat(sendInTime(destination, samples(2))).allMatch(each -> each.matches("unconfirmed.* in time."));
        proxy.restore();

        assertReceipts(send(destination, Sample.of("last")), CONFIRMED);
        assertThat(admin.drainIds(name)).containsExactly("first", "last");
    }

    @Test
    void aMemoryAlarmEndsAStuckWriteAtTheDeadlineAndPilesUpNoRepeats() throws Exception {
        admin.declare(name);
        Destination destination = closeLater(broker.toExchange(name));
        // More than the sockets' buffers hold.
        List<Sample> heavy =
                samples(24).stream().map(each -> each.ofSize(1 << 20)).toList();
        send(destination, Sample.of("first").ofSize(1 << 20));

        try (AutoCloseable alarm = memoryAlarm()) {
            assertThat(sendInTime(destination, heavy)).allMatch(each -> each.matches(CONFIRMED + "|unconfirmed.*"));
            Wait.until(() -> sendInTime(destination, samples(1)).get(0).contains("low on memory"));
            assertReceipts(send(destination, Sample.of("held-back")), "unconfirmed: .*low on memory");
        }

        Wait.untilAsserted(() -> assertReceipts(send(destination, Sample.of("last")), CONFIRMED));
        assertThat(admin.drainIds(name)).containsOnlyOnce("last").doesNotContain("held-back");
    }

    @Test
    void aMemoryAlarmKeepsNoTransactionOpenAndSpendsNoAttempt() throws Exception {
        admin.declare(name);
        TestDatabase db = newDatabase();
        Relay relay = Relay.named("out").types("*").retry(Retry.attempts(1)).timeout(SHORT);
        Waybill node = start(node(db, relay.to(broker.toExchange(name))));

        try (AutoCloseable alarm = memoryAlarm()) {
            publish(node, event("1", "k"), event("2", "k"), event("3", "k"));
            Wait.until(() -> node.health().problems().toString().contains("low on memory"));
            Wait.until(() -> db.number("SELECT count(*) FROM pg_stat_activity"
                            + " WHERE datname = current_database() AND state = 'idle in transaction'")
                    == 0);
            assertThat(status(node, "out").backlog()).isPositive();
        }

        awaitNoBacklog(node, "out");
        assertThat(failed(node)).isEmpty();
        assertThat(admin.drainIds(name).stream().distinct()).containsExactly("1", "2", "3");
    }

    @Test
    void aRestartedBrokerKeepsWhatItConfirmedAndItsKeysPartitions() throws Exception {
        // On Mnesia, a restart rebuilds the hash ring in the order of the queues' names: 0, 1, 10, 2.
        Destination ring = closeLater(broker.toPartitions(name, 11));
        assertThat(send(ring, Wait.DEADLINE, samples(30))).containsOnly(CONFIRMED);
        String live = Admin.newName();
        Source source = broker.fromPartitions(live, 1);
        Receiver receiver = new Receiver(newDatabase());
        start(receiver.node(Inbox.named("in").from(source)));
        Relay relay = Relay.named("out").types("*").retry(Retry.attempts(1));
        Waybill sender = start(node(newDatabase(), relay.to(broker.toPartitions(live, 1))));
        publish(sender, event("1", "k"));
        receiver.awaitApplied(1);

        server.stop();
        try {
            publish(sender, event("2", "k"), event("3", "k"));
            Wait.until(() -> !sender.health().healthy() && !source.problems().isEmpty());
        } finally {
            server.start();
        }

        assertThat(receiver.awaitApplied(3)).extracting(Event::id).containsExactly("1", "2", "3");
        Wait.until(() -> sender.health().healthy() && source.problems().isEmpty());
        assertThat(send(ring, Wait.DEADLINE, samples(30))).containsOnly(CONFIRMED);
        Admin after = closeLater(new Admin());
        Map<String, Integer> copies = new TreeMap<>();
        for (int partition = 0; partition < 11; partition++) {
            for (String id : after.drainIds(name + "." + partition)) {
                copies.merge(id + " in " + partition, 1, Integer::sum);
            }
        }
        assertThat(copies)
                .hasSize(30)
                .allSatisfy((place, count) -> assertThat(count).isEqualTo(2));
    }

    private AutoCloseable memoryAlarm() {
        server.memoryAlarm(true);
        return () -> server.memoryAlarm(false);
    }

    private static List<String> sendInTime(Destination destination, List<Sample> events) {
        long start = System.nanoTime();
        List<String> receipts = send(destination, SHORT, events);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(OVERRUN);
        return receipts;
    }
}
