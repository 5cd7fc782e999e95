package dev.waybill.transport.kafka;

import static dev.waybill.transport.kafka.Outgoing.gist;
import static dev.waybill.transport.kafka.Outgoing.send;
import static dev.waybill.transport.kafka.Topic.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.waybill.kafka.Kafka;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Rig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KafkaDestinationTest extends Rig {

    private static final Duration SHORT = Duration.ofMillis(600);

    private final Kafka kafka = Kafka.at(SERVER.proxiedServers());

    @AfterEach
    void mendTheNetwork() {
        SERVER.proxy().restore();
    }

    @Test
    void theKeyIsTheRecordKeyAndAnOldEventIsANewRecord() {
        Topic topic = Topic.create(1);
        long before = System.currentTimeMillis();

        send(byType(), new Outgoing("1", topic.name(), "\u00e9 1", new byte[0]));

        assertThat(topic.records()).singleElement().satisfies(record -> {
            assertThat(record.key()).isEqualTo("\u00e9 1".getBytes(UTF_8));
            assertThat(record.value()).as("empty, and so no tombstone").isEmpty();
            assertThat(record.timestamp()).isGreaterThanOrEqualTo(before);
        });
    }

    @Test
    void aTenantIsInTheRecordKeyAndMayNameTheTopic() {
        String prefix = SERVER.newName();
        Topic topic = Topic.create(prefix + ".a__2F__C3__AB", Map.of());

        List<Receipt> receipts = send(
                closeLater(kafka.destination(prefix + ".{tenant}")),
                new Outgoing("1", "a.b", "k", new byte[0], "a/ë"),
                Outgoing.of("2", "a.b"));

        assertThat(gist(receipts.get(1))).startsWith("refused for good: ").contains("needs a tenant");
        assertThat(topic.records()).singleElement().satisfies(record -> {
            assertThat(record.key()).asString(UTF_8).isEqualTo("a%2F%C3%AB/k");
            assertThat(Topic.header(record, "ce_partitionkey")).isEqualTo("k");
        });
    }

    @Test
    void aMissingOrIllegalTopicIsRefusedAndStallsNoOther() {
        Topic topic = Topic.create(1);
        String missing = SERVER.newName();
        Destination destination = byType();

        List<Receipt> receipts =
                send(destination, Outgoing.of("1", missing), Outgoing.of("2", "a/b"), Outgoing.of("3", topic.name()));

        assertThat(gist(receipts.get(0))).startsWith("refused: ").contains("has no topic " + missing);
        assertThat(gist(receipts.get(1))).startsWith("refused for good: ").contains("\"a/b\" is not a legal name");
        assertThat(topic.ids()).containsExactly("3");

        Topic late = Topic.create(missing, Map.of());
        assertThat(send(destination, Outgoing.of("1", missing))).containsOnly(Receipt.CONFIRMED);
        assertThat(late.ids()).containsExactly("1");
    }

    @Test
    void aTopicThatIsDeletedInUseIsRefusedAndNoOutage() throws Exception {
        Topic topic = Topic.create(1);
        Destination destination = byType();
        send(destination, Outgoing.of("1", topic.name()));

        SERVER.admin().deleteTopics(List.of(topic.name())).all().get();
        Wait.until(() -> !SERVER.admin().listTopics().names().get().contains(topic.name()));

        assertThat(gist(send(destination, Outgoing.of("2", topic.name())).get(0)))
                .startsWith("refused: ")
                .contains("has no topic");
    }

    @Test
    void anEventThatLacksWhatTheTemplateNeedsIsRefused() {
        Destination destination = closeLater(kafka.destination("{header:tenant}"));

        assertThat(gist(send(destination, Outgoing.of("1", "any")).get(0)))
                .startsWith("refused for good: ")
                .contains("the header tenant");
    }

    @Test
    void aRecordOverTheTopicsLimitIsRefusedAloneThoughItSharesABatch() {
        Topic topic = Topic.create(SERVER.newName(), Map.of("max.message.bytes", "2000"));
        kafka.set("linger.ms", "100");

        List<Receipt> receipts = send(
                byType(),
                Outgoing.of("1", topic.name()),
                Outgoing.of("large", topic.name(), 3000),
                Outgoing.of("2", topic.name()));

        assertThat(gist(receipts.get(1))).startsWith("refused for good: ").contains("RecordTooLarge");
        assertThat(List.of(receipts.get(0), receipts.get(2))).containsOnly(Receipt.CONFIRMED);
        assertThat(topic.ids()).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aRecordThatACompactedTopicRejectsIsRefusedAloneThoughItSharesABatch() {
        Topic topic = Topic.create(SERVER.newName(), Map.of("cleanup.policy", "compact"));
        kafka.set("linger.ms", "100");

        List<Receipt> receipts = send(
                byType(),
                Outgoing.of("1", topic.name()),
                new Outgoing("keyless", topic.name(), null, new byte[1]),
                Outgoing.of("2", topic.name()));

        assertThat(gist(receipts.get(1))).startsWith("refused: ").contains("without key");
        assertThat(List.of(receipts.get(0), receipts.get(2))).containsOnly(Receipt.CONFIRMED);
        assertThat(topic.ids()).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void theTopicsLimitIsTheOnlyOneToRaise() {
        Topic topic = Topic.create(SERVER.newName(), Map.of("max.message.bytes", "3000000"));

        assertThat(send(byType(), Outgoing.of("1", topic.name(), 2 << 20))).containsOnly(Receipt.CONFIRMED);
    }

    @Test
    void aCallLargerThanTheProducersBufferWaitsForRoom() {
        Topic topic = Topic.create(2);
        kafka.set("buffer.memory", "65536");
        Outgoing[] events = IntStream.range(0, 40)
                .mapToObj(id -> Outgoing.of("" + id, topic.name(), 10_000))
                .toArray(Outgoing[]::new);

        assertThat(send(byType(), events)).containsOnly(Receipt.CONFIRMED);
        assertThat(topic.ids()).hasSize(40).doesNotHaveDuplicates();
    }

    @Test
    void aRecordThatTimedOutDoesNotLandAfterAnotherNodeSentItsSuccessor() {
        Topic topic = Topic.create(1);
        Destination cutOff = byType();
        send(cutOff, Outgoing.of("warm", topic.name()));
        Outgoing first = new Outgoing("first", topic.name(), "k", new byte[1]);

        SERVER.proxy().refuse();
        assertThat(gist(send(cutOff, SHORT, first).get(0))).startsWith("unconfirmed: ");
        Destination heir = closeLater(Kafka.at(SERVER.servers()).destination("{type}"));
        send(heir, first);
        send(heir, new Outgoing("second", topic.name(), "k", new byte[1]));
        SERVER.proxy().restore();

        // A producer that still held the record would write it ahead of this one.
        assertThat(send(cutOff, Outgoing.of("later", topic.name()))).containsOnly(Receipt.CONFIRMED);
        assertThat(topic.ids()).containsExactly("warm", "first", "second", "later");
    }

    @Test
    void aSilentBrokerIsAnOutageAndDoesNotHoldUpClosing() {
        Destination destination = byType();
        SERVER.proxy().silence();

        assertThat(gist(send(destination, SHORT, Outgoing.of("1", SERVER.newName()))
                        .get(0)))
                .startsWith("unconfirmed: ")
                .endsWith("did not confirm within 600 ms.");
        // The client's own wait is 30 s.
        assertTimeout(Duration.ofSeconds(15), destination::close);
    }

    @Test
    void aCallReturnsWhileTheClientIsStillBlocked() {
        Topic topic = Topic.create(1);
        kafka.set("interceptor.classes", Stuck.class.getName());
        Destination destination = byType();

        try {
            Wait.until(() -> {
                assertThat(gist(send(destination, SHORT, Outgoing.of("1", topic.name()))
                                .get(0)))
                        .startsWith("unconfirmed: ");
                return Stuck.ENTERED.getCount() == 0;
            });
        } finally {
            Stuck.RELEASE.countDown();
        }
    }

    @Test
    void theCheckFindsAMissingTopic() throws Exception {
        closeLater(kafka.destination(Topic.create(1).name())).check();
        byType().check();

        assertThatThrownBy(closeLater(kafka.destination("absent"))::check).hasMessageContaining("has no topic absent");
    }

    private Destination byType() {
        return closeLater(kafka.destination("{type}"));
    }

    /** Blocks inside the producer's send. */
    public static final class Stuck implements ProducerInterceptor<byte[], byte[]> {

        static final CountDownLatch ENTERED = new CountDownLatch(1);
        static final CountDownLatch RELEASE = new CountDownLatch(1);

        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            ENTERED.countDown();
            try {
                RELEASE.await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return record;
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }
}
