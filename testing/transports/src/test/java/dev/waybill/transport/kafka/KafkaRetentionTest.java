package dev.waybill.transport.kafka;

import static dev.waybill.transport.kafka.Topic.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.WaybillException;
import dev.waybill.kafka.Kafka;
import dev.waybill.kafka.KafkaSource;
import dev.waybill.spi.Source;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Receiver;
import dev.waybill.transport.Rig;
import dev.waybill.transport.Tap;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Deleting records does to a partition what retention does, and deleting a group does what the expiry of offsets does. */
class KafkaRetentionTest extends Rig {

    private static final byte[] BODY = "{}".getBytes(UTF_8);

    private final Kafka kafka = Kafka.at(SERVER.servers()).set("fetch.max.wait.ms", "50");
    private final Topic topic = Topic.create(1);
    private final TestDatabase db = newDatabase();
    private final Receiver receiver = new Receiver(db);

    @ParameterizedTest
    @CsvSource({"classic, false", "classic, true", "consumer, false"})
    void recordsDeletedUnreadAreReportedUntilAPersonDismissesThem(String protocol, boolean offsetsExpire)
            throws Exception {
        kafka.set("group.protocol", protocol);
        readAndStop(2);
        write(4);
        deleteBefore(5);
        if (offsetsExpire) {
            expireOffsets();
        }

        Waybill node = start(node(source()));

        assertThat(receiver.awaitApplied(3)).extracting(Event::id).containsExactly("0", "1", "5");
        Wait.until(() -> topic.committed() == 6);
        node.close();
        Operations operations = Operations.open(db.pool(2));
        assertThat(gaps()).singleElement().asString().contains("offsets 2 to 4 of " + topic.name() + "/0");
        assertThat(operations.status().health().problems()).anyMatch(problem -> problem.contains("set aside"));
        operations.discard(operations.setAside(0, 1).get(0).id(), "They were sent again.");
        assertThat(operations.status().health().problems()).noneMatch(problem -> problem.contains("set aside"));
    }

    @Test
    void noOffsetPassesAGapBeforeTheGapIsStored() throws Exception {
        readAndStop(1);
        write(3);
        deleteBefore(3);
        CountDownLatch offers = new CountDownLatch(2);
        Waybill failing = start(node(new Tap(source(), intake -> messages -> {
            if (messages.stream().allMatch(message -> message.problem() == null)) {
                return intake.accept(messages);
            }
            offers.countDown();
            throw new WaybillException("The database is away.");
        })));
        Wait.on(offers);
        failing.close();
        assertThat(topic.committed()).isEqualTo(1);

        start(node(source()));

        assertThat(receiver.awaitApplied(2)).extracting(Event::id).containsExactly("0", "3");
        assertThat(gaps()).singleElement().asString().contains("offsets 1 to 2");
    }

    @Test
    void aPartitionThatNeverGaveARecordIsWatchedToo() throws Exception {
        Waybill first = start(node(source()));
        Wait.until(() -> !SERVER.admin()
                .listConsumerGroupOffsets(topic.name())
                .partitionsToOffsetAndMetadata()
                .get()
                .isEmpty());
        first.close();
        write(2);
        deleteBefore(2);

        start(node(source()));

        Wait.until(() -> topic.committed() == 2);
        assertThat(gaps()).singleElement().asString().contains("offsets 0 to 1");
    }

    @Test
    void whatWasDeletedBeforeTheFirstStartOrAfterItWasReadIsNoGap() throws Exception {
        write(2);
        deleteBefore(2);
        readAndStop(1);
        deleteBefore(3);
        expireOffsets();
        write(1);

        start(node(source()));

        assertThat(receiver.awaitApplied(2)).extracting(Event::id).containsExactly("2", "3");
        assertThat(gaps()).isEmpty();
    }

    /** Otherwise the deletion of a transaction's marker would look like that of a record. */
    @Test
    void theOffsetMovesPastATransactionsMarker() throws Exception {
        Map<String, Object> settings = Map.of("bootstrap.servers", SERVER.servers(), "transactional.id", topic.name());
        start(node(source()));
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic.name(), "1")).get();
            producer.commitTransaction();
        }

        Wait.untilAsserted(() -> assertThat(topic.committed()).isEqualTo(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"latest", "by_duration:PT1H"})
    void aNewGroupStartsWhereItIsTold(String start) throws Exception {
        kafka.set("auto.offset.reset", start);
        writeAt(Instant.now().minus(Duration.ofHours(2)), Map.of());

        start(node(source()));
        Wait.until(() -> topic.committed() == 1);
        write(1);

        assertThat(receiver.awaitApplied(1)).extracting(Event::id).containsExactly("1");
        assertThat(gaps()).isEmpty();
    }

    @Test
    void aRecordWithoutATimeOfItsOwnHasTheRecordsTimestamp() throws Exception {
        Instant written = Instant.ofEpochMilli(System.currentTimeMillis() - 3_600_000);
        Instant own = written.minusSeconds(60);
        writeAt(written, Map.of());
        writeAt(written, Map.of("ce_specversion", "1.0", "ce_id", "a"));
        writeAt(written, Map.of("ce_specversion", "1.0", "ce_id", "b", "ce_time", own.toString()));

        start(node(source()));

        assertThat(receiver.awaitApplied(3)).extracting(Event::time).containsExactly(written, written, own);
    }

    @Test
    void aRecordThatIsReadAgainAfterItsClaimWasPrunedIsNotAppliedAgain() throws Exception {
        readAndStop(1);
        Waybill pruning = start(
                receiver.node(Inbox.named("in")).logRetention(Duration.ZERO).claimRetention(Duration.ofSeconds(1)));
        Wait.until(() -> {
            pruning.operations().prune();
            return db.number("SELECT count(*) FROM waybill_claim") == 0;
        });
        expireOffsets();

        start(node(source()));

        Wait.until(() -> topic.committed() == 1);
        assertThat(receiver.setAside()).isEqualTo(1);
        assertThat(receiver.applied()).hasSize(1);
    }

    private KafkaSource source() {
        return kafka.source(topic.name(), topic.name());
    }

    private WaybillBuilder node(Source source) {
        return receiver.node(Inbox.named("in")
                .from(source)
                .id(Field.header(KafkaSource.OFFSET))
                .type(Field.constant("record.read"))
                .key(Field.constant("k")));
    }

    private void readAndStop(int records) throws Exception {
        write(records);
        Waybill node = start(node(source()));
        receiver.awaitApplied(records);
        node.close();
    }

    private void write(int records) throws Exception {
        for (int i = 0; i < records; i++) {
            topic.write(0, null, Map.of(), BODY);
        }
    }

    private void writeAt(Instant timestamp, Map<String, String> headers) throws Exception {
        var record = new ProducerRecord<byte[], byte[]>(topic.name(), 0, timestamp.toEpochMilli(), null, BODY);
        headers.forEach((name, value) -> record.headers().add(name, value.getBytes(UTF_8)));
        topic.write(record);
    }

    private void deleteBefore(long offset) throws Exception {
        SERVER.admin()
                .deleteRecords(Map.of(new TopicPartition(topic.name(), 0), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }

    private void expireOffsets() throws Exception {
        SERVER.admin().deleteConsumerGroups(List.of(topic.name())).all().get();
    }

    private List<String> gaps() {
        return Operations.open(db.pool(2)).setAside(0, 10).stream()
                .map(SetAside::reason)
                .toList();
    }
}
