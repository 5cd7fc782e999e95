package dev.waybill.transport.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.rabbitmq.client.AMQP.BasicProperties;
import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.Waybill;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.rabbitmq.RabbitSource;
import dev.waybill.spi.Source;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Receiver;
import dev.waybill.transport.Tap;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class RabbitInboxTest extends RabbitRig {

    /** Recent, because an inbox sets aside what is older than its claims. */
    private final Instant time = Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);

    private final TestDatabase db = newDatabase();
    private final Receiver receiver = new Receiver(db);

    @Test
    void everySpellingOfTheAttributesIsRead() throws Exception {
        admin.declare(name);
        List<String> prefixes = List.of("cloudEvents:", "cloudEvents_", "cloudevents_", "ce-", "ce_", "CE-");
        for (String ce : prefixes) {
            Map<String, Object> headers = Map.of(
                    ce + "specversion",
                    "1.0",
                    ce + "id",
                    ce,
                    ce + "source",
                    "/shop".getBytes(UTF_8),
                    ce + "type",
                    "order.paid",
                    ce + "time",
                    Date.from(time),
                    ce + "partitionkey",
                    4711,
                    ce + "keyversion",
                    7L);
            admin.publish(name, "", new BasicProperties.Builder().headers(headers), new byte[1]);
        }

        start(receiver.node(Inbox.named("in").from(broker.fromQueues(name))));

        List<Event<byte[]>> applied = receiver.awaitApplied(prefixes.size());
        assertThat(applied).extracting(Event::id).isEqualTo(prefixes);
        assertThat(applied)
                .extracting(
                        Event::source,
                        Event::key,
                        Event::time,
                        each -> each.senderVersion().orElseThrow())
                .containsOnly(tuple("/shop", "4711", time, 7L));
    }

    @Test
    void theAmqpPropertiesOfOtherMessagesAreReachable() throws Exception {
        admin.declare(name);
        BasicProperties.Builder properties = new BasicProperties.Builder()
                .type("order.paid")
                .appId("shop")
                .correlationId("c-1")
                .timestamp(Date.from(time))
                .headers(Map.of("binary", new byte[] {-1}, "path", List.of(Map.of("queue", "q"))));
        admin.publish(name, "order.4710", properties.messageId("lost \uFFFD byte"), new byte[] {1});
        admin.publish(name, "order.4711", properties.messageId("m-1"), new byte[] {2});

        start(receiver.node(Inbox.named("in")
                .from(broker.fromQueues(name))
                .id(Field.header(RabbitSource.MESSAGE_ID))
                .type(Field.header(RabbitSource.TYPE))
                .source(Field.header(RabbitSource.APP_ID))
                .time(Field.header(RabbitSource.TIMESTAMP))
                .key(Field.header(RabbitSource.ROUTING_KEY))));

        Event<byte[]> event = receiver.awaitApplied(1).get(0);
        assertThat(event)
                .extracting(Event::id, Event::type, Event::source, Event::time, Event::key)
                .containsExactly("m-1", "order.paid", "shop", time, "order.4711");
        assertThat(event.headers())
                .containsEntry(RabbitSource.CORRELATION_ID, "c-1")
                .containsEntry(RabbitSource.EXCHANGE, name)
                .containsEntry("binary", "/w==")
                .containsEntry("path", "[{queue=q}]");
        assertThat(receiver.hasSetAside(new byte[] {1})).isTrue();
    }

    @Test
    void aBacklogIsStoredInBatchesUpToThePrefetchAndAcknowledged() throws Exception {
        admin.declare(name);
        enqueue(name, ids(0, 100));
        List<Integer> batches = new CopyOnWriteArrayList<>();

        Waybill node = start(receiver.node(inbox(new Tap(broker.fromQueues(name).prefetch(10), intake -> messages -> {
            batches.add(messages.size());
            return intake.accept(messages);
        }))));

        assertThat(receiver.awaitApplied(100)).extracting(Event::id).isEqualTo(ids(0, 100));
        assertThat(batches).hasSizeLessThan(100).allMatch(size -> size <= 10);
        node.close();
        assertThat(admin.channel().consumerCount(name)).isZero();
        assertThat(admin.drain(name)).isEmpty();
    }

    @Test
    void whileTheDatabaseIsDownNothingIsHandedBackAndOrderHolds() throws Exception {
        // This queue drops a message the first time that it comes back.
        admin.declare(name, "#", Map.of("x-queue-type", "quorum", "x-delivery-limit", 0));
        Source source = broker.fromQueues(name).prefetch(5);
        AtomicInteger offers = new AtomicInteger();
        TcpProxy proxy = closeLater(new TcpProxy(db.server().port()));
        // It fails at once in the outage. A pool would need a timeout so short that it could fail the start too.
        PGSimpleDataSource unpooled = new PGSimpleDataSource();
        unpooled.setUrl(db.server().url(db.name(), proxy.port()));
        start(receiver.node(unpooled, inbox(new Tap(source, intake -> messages -> {
            offers.incrementAndGet();
            return intake.accept(messages);
        }))));

        proxy.refuse();
        enqueue(name, ids(0, 20));
        Wait.until(() -> offers.get() >= 3);
        assertThat(source.problems()).singleElement().asString().contains("cannot be stored");
        proxy.restore();

        assertThat(receiver.awaitApplied(20)).extracting(Event::id).isEqualTo(ids(0, 20));
        assertThat(source.problems()).isEmpty();
    }

    @Test
    void aDeletedQueueIsReportedStopsNoOtherAndIsReadWhenItIsBack() throws Exception {
        String other = Admin.newName();
        admin.declare(name);
        admin.declare(other);
        Source source = broker.fromQueues(name, other);
        Waybill node = start(receiver.node(inbox(source)));
        Wait.until(() -> admin.channel().consumerCount(name) == 1);

        admin.channel().queueDelete(name);
        Wait.until(() -> node.health().problems().toString().contains("no queue '" + name));
        assertThatThrownBy(source::check).hasMessageContaining("no queue '" + name);
        enqueue(other, ids(0, 1));
        receiver.awaitApplied(1);

        admin.declare(name);
        enqueue(name, ids(1, 2));
        assertThat(receiver.awaitApplied(2)).extracting(Event::id).isEqualTo(ids(0, 2));
        assertThat(source.problems()).isEmpty();
    }

    @Test
    void aSilentNetworkIsFoundByHeartbeats() throws Exception {
        // The node must not get a later message while its dead connection holds the first.
        admin.declare(name, "#", Map.of("x-queue-type", "quorum"));
        TcpProxy proxy = newProxy();
        RabbitMq distant = RabbitMq.at(server.uri(proxy.port())).heartbeat(Duration.ofSeconds(1));
        start(receiver.node(inbox(distant.fromQueues(name))));
        Wait.until(() -> admin.channel().consumerCount(name) == 1);

        proxy.silence();
        proxy.restore();
        enqueue(name, ids(0, 3));

        assertThat(receiver.awaitApplied(3)).extracting(Event::id).isEqualTo(ids(0, 3));
    }

    @Test
    void aMessageAboveTheClientsDefaultLimitIsSetAside() throws Exception {
        admin.declare(name);
        server.maxMessageBytes(128 << 20);
        try (Admin generous = new Admin()) {
            generous.publish(name, "", new BasicProperties.Builder().messageId("huge"), new byte[65 << 20]);
        } finally {
            server.maxMessageBytes(RabbitServer.MAX_MESSAGE_BYTES);
        }
        enqueue(name, ids(0, 1));

        Waybill node = start(receiver.node(inbox(RabbitMq.using(Admin.factory()).fromQueues(name))));

        // The next one has the same key, and waits behind it.
        Wait.until(() -> receiver.setAside() == 2);
        node.operations().discard(node.operations().setAside(0, 1).get(0).id(), "too large");
        assertThat(receiver.awaitApplied(1)).extracting(Event::id).containsExactly("0");
    }
}
