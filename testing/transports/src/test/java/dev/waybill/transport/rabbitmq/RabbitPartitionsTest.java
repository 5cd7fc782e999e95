package dev.waybill.transport.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import dev.waybill.Event;
import dev.waybill.IncomingMessage;
import dev.waybill.WaybillException;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Source;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Receiver;
import dev.waybill.transport.Tap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class RabbitPartitionsTest extends RabbitRig {

    @Test
    void aKeyStaysInOneQueueAndKeylessEventsSpread() throws Exception {
        Destination destination = closeLater(broker.toPartitions(name, 2));
        for (int version = 0; version < 10; version++) {
            assertReceipts(send(destination, Sample.of("v" + version).withKey("k")), CONFIRMED);
        }
        List<List<String>> keyed = List.of(admin.drainIds(name + ".0"), admin.drainIds(name + ".1"));
        assertThat(keyed).extracting(List::size).containsExactlyInAnyOrder(0, 10);

        send(
                destination,
                Wait.DEADLINE,
                samples(40).stream().map(each -> each.withKey(null)).toList());
        assertThat(admin.drainIds(name + ".0")).hasSizeBetween(10, 30);
        assertThat(admin.drainIds(name + ".1")).hasSizeBetween(10, 30);
    }

    @Test
    void tooLowACountIsRefusedAndDeletedQueuesAreDeclaredAgain() throws Exception {
        Destination destination = closeLater(broker.toPartitions(name, 2));
        send(destination, Sample.of("first"));

        assertThatThrownBy(broker.fromPartitions(name, 1)::check).hasMessageContaining("more than 1 partitions");
        assertReceipts(
                send(closeLater(broker.toPartitions(name, 1)), Sample.of("a")),
                "unconfirmed: .*more than 1 partitions");

        admin.channel().queueDelete(name + ".0");
        admin.channel().queueDelete(name + ".1");
        assertReceipts(send(destination, Sample.of("a")), "unconfirmed: .*lost their queues");
        assertReceipts(send(destination, Sample.of("a")), CONFIRMED);
    }

    @Test
    void aMessageOutlivesMoreConsumersThanTheDefaultDeliveryLimit() throws Exception {
        send(closeLater(broker.toPartitions(name, 1)), Sample.of("a"));

        for (int death = 0; death < 25; death++) {
            try (Channel channel = admin.channel().getConnection().createChannel()) {
                CountDownLatch delivered = new CountDownLatch(1);
                channel.basicQos(1);
                channel.basicConsume(name + ".0", false, (tag, delivery) -> delivered.countDown(), tag -> {});
                Wait.on(delivered);
            }
        }

        assertThat(admin.drainIds(name + ".0")).containsExactly("a");
    }

    @Test
    void aStandbyGetsNothingUntilTheActiveConsumerGoesAndThenGetsAllInOrder() throws Exception {
        String queue = name + ".0";
        Source active = closeLater(broker.fromPartitions(name, 1).prefetch(5));
        CountDownLatch holding = new CountDownLatch(1);
        send(closeLater(broker.toPartitions(name, 1)), Sample.of("0").withKey("k"));
        active.start(messages -> {
            holding.countDown();
            throw new WaybillException("This node has no database.");
        });
        Wait.on(holding);
        List<IncomingMessage> seen = new CopyOnWriteArrayList<>();
        Receiver receiver = new Receiver(newDatabase());
        TcpProxy proxy = newProxy();
        Source standby = RabbitMq.at(server.uri(proxy.port())).fromPartitions(name, 1);
        // The broker does not count a standby. But a source's problem ends when it has subscribed.
        proxy.refuse();
        start(receiver.node(inbox(new Tap(standby, intake -> messages -> {
            seen.addAll(messages);
            return intake.accept(messages);
        }))));
        Wait.until(() -> !standby.problems().isEmpty());
        proxy.restore();
        Wait.until(() -> standby.problems().isEmpty());

        enqueue(queue, ids(1, 20));
        assertThat(seen).isEmpty();
        active.close();

        List<Event<byte[]>> applied = receiver.awaitApplied(20);
        assertThat(seen.stream().map(message -> message.headers().getOrDefault("amqp-message-id", "0")))
                .containsExactlyElementsOf(ids(0, 20));
        assertThat(applied).allSatisfy(event -> assertThat(event.headers()).doesNotContainKey("x-delivery-count"));
    }
}
