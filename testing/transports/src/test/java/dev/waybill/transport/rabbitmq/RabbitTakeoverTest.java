package dev.waybill.transport.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import dev.waybill.Event;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.WaybillException;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.rabbitmq.RabbitSource;
import dev.waybill.spi.Source;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Receiver;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queues of the user's own, with default arguments, whose readers come and go. */
class RabbitTakeoverTest extends RabbitRig {

    private static final Map<String, Object> QUORUM = Map.of("x-queue-type", "quorum");

    private final List<String> seen = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @CsvSource({"classic, false", "quorum, false", "quorum, true"})
    void oneNodeReadsAndAnotherTakesOverInOrderWhenItDies(String type, boolean mayOnlyRead) throws Exception {
        admin.declare(name, "#", Map.of("x-queue-type", type));
        enqueue(name, ids(0, 20));
        TcpProxy toFirst = newProxy();
        startWithoutDatabase(through(toFirst, mayOnlyRead).fromQueues(name).prefetch(5));

        TcpProxy toSecond = newProxy();
        Source second = closeLater(through(toSecond, mayOnlyRead).fromQueues(name));
        // A source's problem ends once it reads or stands by.
        toSecond.refuse();
        second.start(this::see);
        Wait.until(() -> !second.problems().isEmpty());
        toSecond.restore();
        Wait.until(() -> second.problems().isEmpty());
        assertThat(admin.channel().consumerCount(name)).isOne();

        toFirst.refuse();
        Wait.until(() -> seen.size() >= 20);
        assertThat(seen).isEqualTo(ids(0, 20));
    }

    @Test
    void ofNodesThatStartTogetherOnlyOneReads() throws Exception {
        admin.declare(name, "#", QUORUM);
        enqueue(name, ids(0, 60));
        List<Source> sources = Stream.<Source>generate(
                        () -> closeLater(broker.fromQueues(name).prefetch(2)))
                .limit(6)
                .toList();
        List<Source> readers = new CopyOnWriteArrayList<>();

        sources.forEach(source -> source.start(messages -> {
            readers.add(source);
            return see(messages);
        }));

        Wait.until(() -> seen.size() >= 60);
        assertThat(readers).containsOnly(readers.get(0));
        assertThat(seen).isEqualTo(ids(0, 60));
    }

    @Test
    void aNodeWhoseReaderHasDiedLetsAnotherRead() throws Exception {
        admin.declare(name);
        enqueue(name, ids(0, 3));
        Source broken = closeLater(broker.fromQueues(name));
        broken.start(messages -> {
            throw new OutOfMemoryError("of a test");
        });
        Wait.until(() -> !broken.problems().isEmpty());

        closeLater(broker.fromQueues(name)).start(this::see);

        Wait.untilAsserted(() -> assertThat(seen).isEqualTo(ids(0, 3)));
    }

    @Test
    void aCrashLoopWithoutADatabaseLosesNothingAndKeepsTheOrder() throws Exception {
        admin.declare(name, "#", QUORUM);
        for (String id : ids(0, 12)) {
            admin.publish(name, "order." + id, new BasicProperties.Builder().messageId(id), new byte[1]);
        }

        for (int life = 0; life < 25; life++) {
            startWithoutDatabase(broker.fromQueues(name).prefetch(5)).close();
        }

        Receiver receiver = new Receiver(newDatabase());
        start(receiver.node(inbox(broker.fromQueues(name).prefetch(5))));
        Wait.until(() -> receiver.applied().stream().anyMatch(each -> each.id().equals("11")));
        List<Event<byte[]>> applied = receiver.applied();
        assertThat(applied).extracting(Event::id).isEqualTo(ids(0, 12));
        assertThat(applied)
                .allSatisfy(event -> assertThat(event.headers())
                        .isEqualTo(Map.of(
                                RabbitSource.MESSAGE_ID,
                                event.id(),
                                RabbitSource.EXCHANGE,
                                name,
                                RabbitSource.ROUTING_KEY,
                                "order." + event.id())));
    }

    @Test
    void messagesAtTheirLastDeliveryAreAllSavedByANodeThatCannotStoreThem() throws Exception {
        admin.declare(name, "#", QUORUM);
        enqueue(name, ids(0, 30));
        deliverAndDie(20, 30);
        String beside = "^" + name + "[.]waybill-";
        server.addUser(name, beside, beside, beside + "|^" + name + "$");
        RabbitMq restricted = broker.user(name);

        startWithoutDatabase(restricted.fromQueues(name)).close();

        enqueue(name, ids(30, 31));
        closeLater(restricted.fromQueues(name)).start(this::see);
        Wait.until(() -> seen.contains("30"));
        assertThat(seen).isEqualTo(ids(0, 31));
    }

    @Test
    void messagesThatCannotBeSavedAreStillStored() throws Exception {
        admin.declare(name, "#", QUORUM);
        enqueue(name, ids(0, 10));
        deliverAndDie(5, 10);
        // This user can take the lock, and cannot declare the holding queue.
        server.addUser(name, "lock$", "^$", ".*");

        closeLater(broker.user(name).fromQueues(name)).start(this::see);

        Wait.untilAsserted(() -> assertThat(seen).isEqualTo(ids(0, 10)));
    }

    private RabbitMq through(TcpProxy proxy, boolean mayOnlyRead) {
        RabbitMq distant = RabbitMq.at(server.uri(proxy.port()));
        if (!mayOnlyRead) {
            return distant;
        }
        String user = Admin.newName();
        server.addUser(user, "^$", "^$", "^" + name + "$");
        return distant.user(user);
    }

    /** Returns once it has tried to store something. */
    private Source startWithoutDatabase(Source source) throws InterruptedException {
        CountDownLatch offered = new CountDownLatch(1);
        closeLater(source).start(messages -> {
            offered.countDown();
            throw new WaybillException("This node has no database.");
        });
        Wait.on(offered);
        return source;
    }

    private void deliverAndDie(int times, int messages) throws Exception {
        for (int death = 0; death < times; death++) {
            try (Channel channel = admin.channel().getConnection().createChannel()) {
                CountDownLatch delivered = new CountDownLatch(messages);
                channel.basicConsume(name, false, (tag, delivery) -> delivered.countDown(), tag -> {});
                Wait.on(delivered);
            }
        }
    }

    private List<Intake.Outcome> see(List<IncomingMessage> messages) {
        messages.forEach(message -> seen.add(message.headers().get(RabbitSource.MESSAGE_ID)));
        return Collections.nCopies(messages.size(), Intake.Outcome.STORED);
    }
}
