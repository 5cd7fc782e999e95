package dev.waybill.transport.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP.BasicProperties;
import dev.waybill.Inbox;
import dev.waybill.Waybill;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.spi.Destination;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Receiver;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which partition a key's events go to, whatever happens to the broker's hash ring. */
class RabbitKeyPlacementTest extends RabbitRig {

    private static final Map<String, Object> PARTITION =
            Map.of("x-queue-type", "quorum", "x-single-active-consumer", true, "x-delivery-limit", Integer.MAX_VALUE);

    private final List<Sample> events = samples(40);

    @Test
    void noKeyMovesWhileAQueueIsGoneOrAfterItIsBack() throws Exception {
        Destination destination = closeLater(broker.toPartitions(name, 3));
        sendAll(destination, events);
        Map<String, Set<Integer>> before = drainPlaces(3);

        admin.channel().queueDelete(name + ".0");
        send(destination, Wait.DEADLINE, events);
        sendAll(closeLater(broker.toPartitions(name, 3)), events);

        assertThat(drainPlaces(3)).isEqualTo(before);
    }

    @Test
    void aKeyGoesWhereTheConsistentHashExchangeSendsIt() throws Exception {
        // Every length of a last block, and bytes with the high bit set.
        List<Sample> varied = IntStream.range(0, 300)
                .mapToObj(i -> Sample.of("" + i).withKey((i % 2 == 0 ? "k" : "é").repeat(i % 61) + i))
                .toList();
        sendAll(closeLater(broker.toPartitions(name, 12)), varied);
        Map<String, Set<Integer>> places = drainPlaces(12);

        sendThroughTheRing(varied);

        assertThat(drainPlaces(12)).hasSize(300).isEqualTo(places);
    }

    @Test
    void partitionsOfTheReleaseKeepTheirKeysThoughTheirRingWasShuffledAndIsShuffledAgain() throws Exception {
        admin.channel().exchangeDeclare(name, "x-consistent-hash", true);
        bindRing(2, 0, 1);
        sendThroughTheRing(events);
        Map<String, Set<Integer>> before = drainPlaces(3);

        String names = "^" + name + "([.]|$)";
        server.addUser(name, names, names, names);
        RabbitMq restricted = broker.user(name);
        Destination destination = closeLater(restricted.toPartitions(name, 3));
        sendAll(destination, events);
        assertThat(drainPlaces(3)).isEqualTo(before);

        Receiver receiver = new Receiver(newDatabase());
        Waybill node = start(receiver.node(Inbox.named("in").from(restricted.fromPartitions(name, 3))));
        sendAll(destination, events);
        receiver.awaitApplied(events.size());
        node.close();
        admin.channel().queueDelete(name + ".2");
        bindRing(1, 0, 2);

        sendAll(destination, events);
        assertThat(drainPlaces(3)).isEqualTo(before);
    }

    @Test
    void aHigherCountWaitsForTheBacklogAndThenShutsOutTheLowerOne() throws Exception {
        Destination lower = closeLater(broker.toPartitions(name, 1));
        sendAll(lower, events);
        Destination higher = closeLater(broker.toPartitions(name, 2));

        assertReceipts(send(higher, Sample.of("a")), "unconfirmed: .*still has messages");
        assertThat(admin.drainIds(name + ".0")).hasSameSizeAs(events);

        sendAll(higher, events);
        assertReceipts(send(lower, Sample.of("a")), "unconfirmed");
        assertReceipts(send(lower, Sample.of("a")), "unconfirmed: .*more than 1 partitions");
        assertThat(drainPlaces(2).values()).containsOnly(Set.of(0), Set.of(1));
    }

    @Test
    void aConsistentHashExchangeOfYourOwnGetsTheKey() throws Exception {
        admin.channel().exchangeDeclare(name, "x-consistent-hash", true);
        bindRing(1, 0);
        sendThroughTheRing(events);
        Map<String, Set<Integer>> places = drainPlaces(2);

        sendAll(closeLater(broker.toExchange(name).routingKey("{key}")), events);

        assertThat(drainPlaces(2)).isEqualTo(places);
    }

    /** Offers them again, as a relay would. */
    private static void sendAll(Destination destination, List<Sample> samples) {
        Wait.untilAsserted(
                () -> assertThat(send(destination, Wait.DEADLINE, samples)).containsOnly(CONFIRMED));
    }

    /** As a sender of the release does. */
    private void sendThroughTheRing(List<Sample> samples) throws Exception {
        for (Sample each : samples) {
            BasicProperties properties =
                    new BasicProperties.Builder().messageId(each.id()).build();
            admin.channel().basicPublish(name, each.key(), properties, each.payload());
        }
        admin.channel().waitForConfirmsOrDie(Wait.DEADLINE.toMillis());
    }

    /** The ring has its queues in the order in which they were bound. */
    private void bindRing(int... order) throws IOException {
        for (int partition : order) {
            String queue = name + "." + partition;
            admin.channel().queueDeclare(queue, true, false, false, PARTITION);
            admin.channel().queueUnbind(queue, name, "1");
            admin.channel().queueBind(queue, name, "1");
        }
    }

    /** The partitions in which each id was. */
    private Map<String, Set<Integer>> drainPlaces(int count) throws Exception {
        Map<String, Set<Integer>> places = new TreeMap<>();
        for (int partition = 0; partition < count; partition++) {
            for (String id : admin.drainIds(name + "." + partition)) {
                places.computeIfAbsent(id, first -> new TreeSet<>()).add(partition);
            }
        }
        return places;
    }
}
