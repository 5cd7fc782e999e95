package dev.waybill.transport.kafka;

import static dev.waybill.transport.kafka.Topic.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.Intake;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.kafka.Kafka;
import dev.waybill.kafka.KafkaSource;
import dev.waybill.spi.Source;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Receiver;
import dev.waybill.transport.Rig;
import dev.waybill.transport.Tap;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.kafka.KafkaMessageFactory;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaSourceTest extends Rig {

    private static final byte[] BODY = "{}".getBytes(UTF_8);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(3);

    private final Kafka kafka = Kafka.at(SERVER.servers()).set("fetch.max.wait.ms", "50");
    private final Topic topic = Topic.create(2);
    private final TestDatabase db = newDatabase();
    private final Receiver receiver = new Receiver(db);

    @Test
    void aRecordsKeyAndPlaceAreHeadersThatItCannotForge() throws Exception {
        topic.write(1, "order-1".getBytes(UTF_8), Map.of("Kafka-Position", "forged"), BODY);
        topic.write(1, new byte[] {0, 0, 0, 7}, Map.of(), BODY);
        topic.write(1, "order-1".getBytes(UTF_8), Map.of(), null);
        topic.write(1, null, Map.of(KafkaSource.KEY, "forged"), BODY);

        start(receiver.node(byPosition(source()).key(Field.header(KafkaSource.KEY))));

        String place = topic.name() + "/1/";
        assertThat(receiver.awaitApplied(4))
                .extracting(
                        Event::id,
                        Event::key,
                        Event::payload,
                        event -> event.headers().get(KafkaSource.TOMBSTONE))
                .containsExactlyInAnyOrder(
                        tuple(place + 0, "order-1", BODY, null),
                        tuple(place + 1, "0x00000007", BODY, null),
                        tuple(place + 2, "order-1", new byte[0], "true"),
                        tuple(place + 3, null, BODY, null));
        assertThat(receiver.applied())
                .allSatisfy(event -> assertThat(event.headers())
                        .containsEntry(KafkaSource.TOPIC, topic.name())
                        .containsEntry(KafkaSource.PARTITION, "1")
                        .containsEntry(KafkaSource.OFFSET, event.id().substring(place.length())));
    }

    @Test
    void skippingTombstonesSparesACloudEventWithoutData() throws Exception {
        ProducerRecord<String, byte[]> bySdk = KafkaMessageFactory.<String>createWriter(topic.name(), "k")
                .writeBinary(CloudEventBuilder.v1()
                        .withId("no-data")
                        .withSource(URI.create("/sdk"))
                        .withType("sdk.sent")
                        .build());
        Map<String, String> headers = new HashMap<>();
        bySdk.headers().forEach(header -> headers.put(header.key(), new String(header.value(), UTF_8)));
        topic.write(0, "k".getBytes(UTF_8), headers, bySdk.value());
        topic.write(0, "k".getBytes(UTF_8), Map.of(), null);

        start(receiver.node(Inbox.named("in").from(source().skipTombstones())));

        Wait.until(() -> topic.committed() == 2);
        assertThat(receiver.awaitApplied(1))
                .extracting(Event::id, Event::source, Event::type, Event::key)
                .containsExactly(tuple("no-data", "/sdk", "sdk.sent", "k"));
        assertThat(receiver.setAside()).isZero();
    }

    @Test
    void recordsOfAnAbortedTransactionAreNotRead() throws Exception {
        Map<String, Object> settings = Map.of("bootstrap.servers", SERVER.servers(), "transactional.id", topic.name());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic.name(), 0, "k", "1")).get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic.name(), 0, "k", "2")).get();
            producer.commitTransaction();
        }

        start(receiver.node(byPosition(source())));

        // The aborted record, its marker, and the committed one. Its own marker is passed a little later.
        Wait.until(() -> topic.committed() >= 3);
        assertThat(receiver.awaitApplied(1)).extracting(Event::payload).containsExactly("2".getBytes(UTF_8));
    }

    @Test
    void itKeepsItsPlaceAndItsMembershipWhileTheDatabaseIsDown() throws Exception {
        kafka.set("max.poll.interval.ms", Long.toString(POLL_INTERVAL.toMillis()));
        Source source = source();
        Waybill node = start(receiver.node(byPosition(source)));
        write(0, 1);
        Wait.until(() -> topic.committed() == 1);
        List<String> members = topic.members();

        db.server().crash();
        try {
            write(0, 3);
            // The outage's length is the input: a member that had stopped polling would be out by then.
            Instant end = Instant.now().plus(POLL_INTERVAL).plusSeconds(1);
            Wait.until(() -> Instant.now().isAfter(end) && !source.problems().isEmpty());
            assertThat(topic.committed()).isEqualTo(1);
            assertThat(topic.members()).isEqualTo(members);
        } finally {
            db.server().start();
            db.reconnect();
        }

        assertThat(receiver.awaitApplied(4)).extracting(Event::id).isEqualTo(positions(0, 4));
        Wait.until(() -> topic.committed() == 4 && node.health().healthy());
        assertThat(topic.members()).isEqualTo(members);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RangeAssignor", "CooperativeStickyAssignor"})
    void aRebalanceInTheMiddleOfABatchAppliesEachRecordOnce(String assignor) throws Exception {
        kafka.set("partition.assignment.strategy", "org.apache.kafka.clients.consumer." + assignor)
                .set("heartbeat.interval.ms", "100");
        write(0, 3);
        write(1, 3);
        CountDownLatch inBatch = new CountDownLatch(1);
        CompletableFuture<Boolean> goOn = new CompletableFuture<>();
        List<Intake.Outcome> late = new CopyOnWriteArrayList<>();
        start(receiver.node(byPosition(new Tap(source(), intake -> messages -> {
            inBatch.countDown();
            goOn.join();
            List<Intake.Outcome> outcomes = intake.accept(messages);
            late.addAll(outcomes);
            return outcomes;
        }))));
        closeLater(() -> goOn.complete(true));
        Wait.on(inBatch);

        start(receiver.node(byPosition(source())));
        Wait.until(() -> topic.members().size() == 2 && topic.committed() == 3);
        write(0, 1);
        write(1, 1);
        Wait.until(() -> topic.committed() == 4);
        goOn.complete(true);

        // Had the first member committed for the partition that it lost, the sum would stay at 7.
        Wait.until(() -> topic.committed() == 8);
        assertThat(late).contains(Intake.Outcome.DUPLICATE);
        assertThat(receiver.awaitApplied(8))
                .extracting(Event::id)
                .hasSize(8)
                .containsSubsequence(positions(0, 4))
                .containsSubsequence(positions(1, 4));
    }

    @Test
    void aMissingTopicIsAProblemUntilItIsMade() throws Exception {
        String name = SERVER.newName();
        Source source = kafka.source(name, name);
        assertThatThrownBy(source::check).hasMessageContaining("has no topic " + name);
        Waybill node = start(receiver.node(byPosition(source)));
        Wait.until(() -> node.health().problems().toString().contains("has no topic " + name));

        Topic.create(name, Map.of()).write(0, null, Map.of(), BODY);

        assertThat(receiver.awaitApplied(1)).hasSize(1);
        source.check();
        Wait.until(() -> node.health().healthy());
    }

    @Test
    void aRelayAndAnInboxOutliveARestartOfTheBrokerAndLeaveNoThread() {
        long threads = threads();
        Waybill inbox = start(receiver.node(Inbox.named("in").from(source())));
        Relay relay = Relay.named("out").types("*").to(kafka.destination(topic.name()));
        Waybill sender =
                start(node(newDatabase(), relay.retry(Retry.attempts(1)).timeout(Duration.ofSeconds(1))));
        publish(sender, event("1", "k"));
        receiver.awaitApplied(1);

        SERVER.stop();
        try {
            publish(sender, event("2", "k"), event("3", "k"));
            Wait.until(() -> !sender.health().healthy());
            Wait.until(() -> inbox.health().problems().toString().contains("cannot be reached"));
        } finally {
            SERVER.start();
        }

        assertThat(receiver.awaitApplied(3)).extracting(Event::id).containsExactly("1", "2", "3");
        Wait.until(() -> sender.health().healthy() && inbox.health().healthy());
        sender.close();
        inbox.close();
        Wait.until(() -> threads() <= threads);
    }

    private KafkaSource source() {
        return kafka.source(topic.name(), topic.name());
    }

    private static Inbox byPosition(Source source) {
        return Inbox.named("in")
                .from(source)
                .id(Field.header(KafkaSource.POSITION))
                .type(Field.constant("record.read"))
                .key(Field.header(KafkaSource.PARTITION));
    }

    private void write(int partition, int records) throws Exception {
        for (int i = 0; i < records; i++) {
            topic.write(partition, null, Map.of(), BODY);
        }
    }

    private List<String> positions(int partition, int records) {
        return IntStream.range(0, records)
                .mapToObj(offset -> topic.name() + "/" + partition + "/" + offset)
                .toList();
    }

    private static long threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("(waybill-kafka|kafka-(producer|admin|coordinator))-.*"))
                .count();
    }
}
