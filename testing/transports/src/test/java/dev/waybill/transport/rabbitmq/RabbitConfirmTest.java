package dev.waybill.transport.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.spi.Destination;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever the broker or its client does with one message of a batch, each event gets its own receipt. */
class RabbitConfirmTest extends RabbitRig {

    private final Sample a = Sample.of("a");
    private final Sample b = Sample.of("b");
    private final Sample c = Sample.of("c");

    @Test
    void aMessageIsPersistentAndCarriesTheEventsIdAndType() throws Exception {
        admin.declare(name);
        Destination destination = closeLater(broker.toExchange("{module}").routingKey("{header:region}.{key}"));

        assertReceipts(send(destination, a.ofType(name + ".paid").withHeader("region", "eu")), CONFIRMED);

        Delivery message = admin.drain(name).get(0);
        assertThat(message.getEnvelope().getRoutingKey()).isEqualTo("eu.key-a");
        assertThat(message.getProperties().getDeliveryMode()).isEqualTo(2);
        assertThat(message.getProperties().getMessageId()).isEqualTo("a");
        assertThat(message.getProperties().getType()).isEqualTo(name + ".paid");
    }

    @Test
    void anAcknowledgedMessageThatNoQueueTookIsNotDelivered() throws Exception {
        admin.declare(name, "test.*", Admin.QUORUM);
        Destination destination = closeLater(broker.toExchange(name));

        assertReceipts(
                send(destination, a, b, b.from("/other").withKey("other").ofType("stray"), c),
                CONFIRMED,
                CONFIRMED,
                "refused for now: No queue is bound .*stray",
                CONFIRMED);
    }

    @Test
    void aReturnIsMatchedByItsSourceAndTenantAsWellAsItsId() throws Exception {
        admin.channel().exchangeDeclare(name, "headers");
        admin.channel().queueDeclare(name, true, false, false, Admin.QUORUM);
        admin.channel().queueBind(name, name, "", Map.of("cloudEvents:source", "/test"));

        assertReceipts(
                send(closeLater(broker.toExchange(name)), a, b, b.from("/other").withKey("other")),
                CONFIRMED,
                CONFIRMED,
                "refused for now: No queue");

        admin.channel().queueBind(name, name, "", Map.of("cloudEvents:tenantid", "zoë"));
        Sample zoes = b.from("/other").ofTenant("zoë");
        assertReceipts(
                send(closeLater(broker.toExchange(name)), a, zoes, zoes.ofTenant("unbound")),
                CONFIRMED,
                CONFIRMED,
                "refused for now: No queue");
    }

    @Test
    void aNackChargesOnlyItsMessage() throws Exception {
        admin.declare(name, "test.*", Map.of());
        String full = Admin.newName();
        admin.channel()
                .queueDeclare(full, true, false, false, Map.of("x-max-length", 0, "x-overflow", "reject-publish"));
        admin.channel().queueBind(full, name, "full");

        assertReceipts(
                send(closeLater(broker.toExchange(name)), a, b.ofType("full"), c),
                CONFIRMED,
                "refused for now: .*basic.nack",
                CONFIRMED);
        assertThat(admin.drainIds(name)).containsExactly("a", "c");
    }

    @Test
    void anOversizedMessageClosesTheChannelAndCostsNoOtherARepeat() throws Exception {
        admin.declare(name);
        Destination destination = closeLater(broker.toExchange(name));
        Sample large = Sample.of("large").ofSize(RabbitServer.MAX_MESSAGE_BYTES + 1);
        send(destination, Sample.of("first"));

        assertReceipts(
                send(destination, a, large, b.ofSize(RabbitServer.MAX_MESSAGE_BYTES), c),
                CONFIRMED,
                "refused for good: .*message size",
                CONFIRMED,
                CONFIRMED);
        assertThat(admin.drainIds(name)).containsExactlyInAnyOrder("first", "a", "b", "c");
    }

    @Test
    void whatAmqpCannotCarryIsRefusedBeforeItIsSent() throws Exception {
        admin.declare(name);
        Destination destination = closeLater(broker.toExchange(name).routingKey("x.{key}"));

        assertReceipts(
                send(
                        destination,
                        a,
                        Sample.of("long").withKey("\u00e9".repeat(127)),
                        Sample.of("keyless").withKey(null),
                        Sample.of("cc").withHeader("CC", "someone"),
                        Sample.of("name").withHeader("ce-" + "n".repeat(250), ""),
                        b.withKey("k".repeat(253))),
                CONFIRMED,
                "refused for good: The routing key .* 256 bytes",
                "refused for good: .*needs a key",
                "refused for good: .*header CC",
                "refused for good: The name of a header",
                CONFIRMED);
        assertThat(admin.drainIds(name)).containsExactly("a", "b");
    }

    @Test
    void headersLargerThanAFrameDoNotShiftLaterConfirms() throws Exception {
        admin.declare(name, "test.*", Map.of());
        ConnectionFactory factory = Admin.factory();
        factory.setRequestedFrameMax(8192);
        Destination destination = closeLater(RabbitMq.using(factory).toExchange(name));
        Sample large = Sample.of("large").withHeader("note", "n".repeat(9000));

        assertReceipts(
                send(destination, a, b, large, Sample.of("stray").ofType("stray"), c),
                CONFIRMED,
                CONFIRMED,
                "refused for good: .*frame size",
                "refused for now: No queue",
                CONFIRMED);
        assertThat(admin.drainIds(name)).containsExactly("a", "b", "c");
    }

    @Test
    void anExchangeThatVanishesChargesOnlyTheEventsThatNameIt() throws Exception {
        String other = Admin.newName();
        admin.declare(name);
        admin.declare(other);
        Destination destination = closeLater(broker.toExchange("{type}"));
        send(destination, Sample.of("first").ofType(name), Sample.of("second").ofType(other));
        admin.channel().exchangeDelete(other);

        assertReceipts(
                send(destination, a.ofType(name), b.ofType(other), c.ofType(name)),
                CONFIRMED,
                "refused for now: .*NOT_FOUND",
                CONFIRMED);
        assertThat(admin.drainIds(name)).containsOnly("first", "a", "c").containsOnlyOnce("c");
    }

    @Test
    void theOnlyExchangeBeingAbsentIsAnOutage() throws Exception {
        Destination destination = closeLater(broker.toExchange(name));

        assertThatThrownBy(destination::check).hasMessageContaining("no exchange '" + name);
        assertReceipts(send(destination, a, b), "unconfirmed: .*no exchange", "unconfirmed: .*no exchange");

        admin.declare(name);
        destination.check();
        assertReceipts(send(destination, a, b), CONFIRMED, CONFIRMED);
    }

    @Test
    void lanesSendLargeBatchesAtOnce() throws Exception {
        admin.declare(name);
        Destination destination = closeLater(broker.toExchange(name));

        List<CompletableFuture<List<String>>> lanes = IntStream.range(0, 4)
                .mapToObj(lane -> CompletableFuture.supplyAsync(
                        () -> send(destination, Wait.DEADLINE, samples(500)), task -> new Thread(task).start()))
                .toList();

        assertThat(lanes)
                .allSatisfy(lane -> assertThat(lane.join()).hasSize(500).containsOnly(CONFIRMED));
        assertThat(admin.channel().queueDelete(name).getMessageCount()).isEqualTo(2000);
    }
}
