package dev.waybill.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.Event;
import dev.waybill.FailedEvent;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.Intake;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Replay;
import dev.waybill.Retry;
import dev.waybill.Subscriber;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.transport.FarSide.Arrival;
import io.cloudevents.CloudEvent;
import io.cloudevents.SpecVersion;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every transport promises. A subclass supplies the far side. */
public abstract class TransportContract extends Rig {

    private static final String OUT = "out";
    private static final Retry BRIEF = new Retry(2, Duration.ofMillis(10), Duration.ofMillis(20));
    private static final Retry PATIENT = new Retry(10_000, Duration.ofMillis(10), Duration.ofMillis(100));
    private static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    /** Recent, because an inbox sets aside what is older than its claims. */
    private final Instant time = Instant.now().minusSeconds(3600).with(NANO_OF_SECOND, 789_012_000);

    private FarSide far;

    protected abstract FarSide newFarSide() throws Exception;

    @BeforeEach
    final void openFarSide() throws Exception {
        far = closeLater(newFarSide());
    }

    @Test
    void twoNodesSendEachEventOnceAndInOrderPerKey() throws Exception {
        TestDatabase db = newDatabase();
        List<Waybill> nodes = List.of(start(node(db, sender(BRIEF))), start(node(db, sender(BRIEF))));

        for (int round = 0; round < 6; round++) {
            publish(nodes.get(round % 2), Samples.series(20, 3 * round + 1, 3 * round + 3));
        }
        awaitArrivals(360);
        awaitNoBacklog(nodes.get(0), OUT);
        nodes.forEach(Waybill::close);

        List<CloudEvent> arrived = awaitArrivals(360);
        assertThat(byKey(arrived.stream(), event -> event.getExtension("partitionkey"), CloudEvent::getId))
                .isEqualTo(idsByKey(Samples.series(20, 1, 18)));
    }

    @Test
    void theOfficialSdkReadsTheWireFormat() throws Exception {
        Waybill node = start(node(newDatabase(), sender(BRIEF)).source("/shop"));

        publish(
                node,
                event("first", "4711"),
                event("second", "4711")
                        .withTime(time)
                        .withHeader("traceparent", TRACE)
                        .withHeader("ce-subject", "invoice"),
                NewEvent.json("test.keyless", "1").withId("keyless"));
        awaitArrivals(3);

        Arrival arrival = arrival("second");
        CloudEvent second = arrival.event();
        assertThat(second.getSpecVersion()).isEqualTo(SpecVersion.V1);
        assertThat(second.getSource()).isEqualTo(URI.create("/shop"));
        assertThat(second.getType()).isEqualTo("test.happened");
        assertThat(second.getTime().toInstant()).isEqualTo(time);
        assertThat(second.getSubject()).isEqualTo("invoice");
        assertThat(second.getDataContentType()).isEqualTo("application/json");
        assertThat(second.getExtension("partitionkey")).isEqualTo("4711");
        assertThat(second.getExtension("keyversion")).isEqualTo("2");
        assertThat(arrival.headers()).containsEntry("traceparent", TRACE);
        assertThat(arrival("keyless").event().getExtensionNames()).isEmpty();
    }

    @Test
    void payloadsAndNamesGoOutByteForByte() throws Exception {
        List<NewEvent> sent = Samples.awkward();
        publish(start(node(newDatabase(), sender(BRIEF))), sent);
        awaitArrivals(sent.size());

        for (NewEvent original : sent) {
            CloudEvent event = arrival(original.id()).event();
            assertThat(event.getExtension("partitionkey")).isEqualTo(original.key());
            assertThat(event.getDataContentType()).isEqualTo(original.contentType());
            assertThat(event.getData() == null ? new byte[0] : event.getData().toBytes())
                    .isEqualTo(original.payload());
        }
    }

    @Test
    void anOutageLongerThanTheRetryScheduleFailsNothing() throws Exception {
        Subscriber<?> sender = sender(BRIEF);
        // A relay may learn of the outage only at its timeout. A webhook would spend an attempt on each slow answer.
        Waybill node =
                start(node(newDatabase(), sender instanceof Relay ? sender.timeout(Duration.ofSeconds(1)) : sender));
        publish(node, Samples.series(5, 1, 1));
        // An arrival is not enough: an answer that the outage cuts off can cost an attempt.
        awaitNoBacklog(node, OUT);

        far.goDown();
        publish(node, Samples.series(5, 2, 4));
        Wait.until(() -> !healthy(node));
        // The outage's length is the input here: fifty times the schedule.
        Instant end = Instant.now().plus(BRIEF.maxDelay().multipliedBy(50));
        Wait.until(() -> Instant.now().isAfter(end) || !failed(node).isEmpty());
        assertThat(failed(node)).isEmpty();
        far.comeBack();

        Wait.untilAsserted(() -> assertThat(arrivedIds().distinct()).hasSize(20));
        assertThat(byKey(arrivedIds().distinct(), id -> id.substring(0, id.indexOf('-')), id -> id))
                .isEqualTo(idsByKey(Samples.series(5, 1, 4)));
        Wait.until(() -> healthy(node));
    }

    @Test
    void aRefusedEventFailsAloneAndHoldsOnlyItsKey() throws Exception {
        Waybill node = start(node(newDatabase(), sender(BRIEF)));

        publish(
                node,
                event("before", "held"),
                event("other-1", "other"),
                far.unacceptable("test.happened").withId("refused").withKey("held"),
                event("other-2", "other"),
                event("after", "held"),
                event("other-3", "other"));
        Wait.until(() -> !failed(node).isEmpty() && status(node, OUT).waiting() == 1);
        awaitArrivals(4);

        assertThat(failed(node)).extracting(each -> each.event().id()).containsExactly("refused");
        assertThat(arrivedIds()).containsExactlyInAnyOrder("before", "other-1", "other-2", "other-3");

        node.operations().skip(failed(node).get(0), "It will never be accepted.");
        assertThat(awaitArrivals(5)).extracting(CloudEvent::getId).hasSize(5).contains("after");
    }

    @Test
    void aReplayOverAFailedEventKeepsItsKeyInOrder() throws Exception {
        Subscriber<?> sender = sender(BRIEF);
        Waybill node = start(node(newDatabase(), sender));
        NewEvent refused = far.unacceptable("test.happened").withId("4").withKey("k");
        publish(node, event("1", "k"), event("2", "k"), event("3", "k"), refused, event("5", "k"));
        Wait.until(() -> !failed(node).isEmpty() && status(node, OUT).waiting() == 1);

        // A webhook sends again only in a rebuild, for which it must be paused.
        node.operations().pause(OUT);
        Replay replay = Replay.from(OUT, 1);
        node.operations().replay(sender instanceof Relay ? replay : replay.rebuild());
        node.operations().resume(OUT);
        awaitArrivals(6);
        Wait.until(() -> !failed(node).isEmpty());
        node.operations().skip(failed(node).get(0), "It will never be accepted.");

        assertThat(awaitArrivals(7)).extracting(CloudEvent::getId).containsExactly("1", "2", "3", "1", "2", "3", "5");
    }

    @Test
    void anInboxOnAnotherDatabaseGetsEventsAsTheyWerePublished() {
        Receiver receiver = new Receiver(newDatabase());
        start(receiver.node(Inbox.named("in").from(far.source())));
        List<NewEvent> sent = Samples.awkward().stream()
                .map(event -> event.withTime(time).withHeader("traceparent", TRACE))
                .toList();

        publish(start(node(newDatabase(), sender(PATIENT)).source("/shop")), sent);

        List<Event<byte[]>> applied = receiver.awaitApplied(sent.size());
        assertThat(applied)
                .extracting(Event::id, Event::key, Event::type, Event::contentType, Event::payload)
                .containsExactlyInAnyOrderElementsOf(sent.stream()
                        .map(each -> tuple(each.id(), each.key(), each.type(), each.contentType(), each.payload()))
                        .toList());
        assertThat(applied).allSatisfy(event -> {
            assertThat(event.source()).isEqualTo("/shop");
            assertThat(event.time()).isEqualTo(time);
            assertThat(event.senderVersion()).hasValue(1);
            assertThat(event.headers()).containsEntry("traceparent", TRACE);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tenantsStayApartAndArriveWhereTheyAreTrusted(boolean trusted) {
        Receiver receiver = new Receiver(newDatabase());
        Inbox inbox = Inbox.named("in").from(far.source());
        start(receiver.node(trusted ? inbox.trustTenant() : inbox));
        String odd = "Zoë & 株式 100%41+";
        NewEvent same = event("payment-1", "k");

        publish(start(node(newDatabase(), sender(PATIENT))), same.withTenant(odd), same.withTenant("b"), same);

        List<Event<byte[]>> applied = receiver.awaitApplied(3);
        assertThat(applied)
                .extracting(Event::tenant, each -> each.headers().get("ce-tenantid"))
                .containsExactlyInAnyOrder(
                        tuple(trusted ? odd : null, odd), tuple(trusted ? "b" : null, "b"), tuple(null, null));
        assertThat(applied).extracting(Event::id, Event::key, Event::version).containsOnly(tuple("payment-1", "k", 1L));
    }

    @Test
    void sealedFieldsOpenWhateverTheSourceTheIdAndTheType() {
        String type = "test.zoë%41";
        Schemas schemas = Schemas.builder()
                .schema(type, "{\"properties\": {\"name\": {\"x-gdpr-sensitive\": true}}}")
                .keyring(Keyring.generate())
                .build();
        Receiver receiver = new Receiver(newDatabase());
        start(receiver.node(Inbox.named("in").from(far.source())).schemas(schemas));
        String json = "{\"name\": \"Ada\"}";

        publish(
                start(node(newDatabase(), sender(PATIENT)).schemas(schemas).source("Billing Service")),
                NewEvent.json(type, json).withId(" \"é\" %61+"));

        assertThat(receiver.awaitApplied(1))
                .extracting(Event::source, Event::id, Event::payload)
                .containsExactly(tuple("Billing%20Service", " \"é\" %61+", json.getBytes(UTF_8)));
    }

    /** Waybill sends its own attributes beside any body, as the .NET SDK does beside a structured event. */
    @Test
    void theContentTypeAloneDecidesTheMode() {
        Receiver receiver = new Receiver(newDatabase());
        start(receiver.node(Inbox.named("in").from(far.source())));
        String event = "{\"specversion\":\"1.0\",\"id\":\"%s\",\"source\":\"/far\",\"type\":\"far.sent\",\"data\":%s}";
        String batch = "[" + event.formatted("b", 2) + "," + event.formatted("c", 3) + "]";

        publish(
                start(node(newDatabase(), sender(PATIENT))),
                NewEvent.bytes(
                                "test.one",
                                "application/cloudevents+json",
                                event.formatted("a", 1).getBytes(UTF_8))
                        .withKey("k"),
                NewEvent.bytes("test.many", "application/cloudevents-batch+json", batch.getBytes(UTF_8))
                        .withKey("k"));

        assertThat(receiver.awaitApplied(3))
                .extracting(Event::id, Event::type, Event::key, each -> new String(each.payload(), UTF_8))
                .containsExactly(
                        tuple("a", "far.sent", "k", "1"),
                        tuple("b", "far.sent", "k", "2"),
                        tuple("c", "far.sent", "k", "3"));
    }

    @Test
    void aConsumerThatDiesBetweenCommitAndAcknowledgementAppliesOnce() throws Exception {
        Receiver receiver = new Receiver(newDatabase());
        CountDownLatch committed = new CountDownLatch(1);
        Waybill doomed = start(receiver.node(Inbox.named("in").from(new Tap(far.source(), intake -> messages -> {
            intake.accept(messages);
            committed.countDown();
            throw new WaybillException("This source never learns of its commit.");
        }))));
        Waybill sender = start(node(newDatabase(), sender(PATIENT)));
        publish(sender, Samples.series(5, 1, 6));
        Wait.on(committed);
        doomed.close();

        List<Intake.Outcome> outcomes = new CopyOnWriteArrayList<>();
        Waybill heir = start(receiver.node(Inbox.named("in").from(new Tap(far.source(), intake -> messages -> {
            List<Intake.Outcome> result = intake.accept(messages);
            outcomes.addAll(result);
            return result;
        }))));
        Wait.until(() -> outcomes.size() >= 30);
        receiver.awaitApplied(30);
        awaitNoBacklog(heir, "apply");

        assertThat(outcomes).contains(Intake.Outcome.DUPLICATE);
        assertThat(byKey(receiver.applied().stream(), Event::key, Event::id))
                .isEqualTo(idsByKey(Samples.series(5, 1, 6)));
    }

    @Test
    void messagesThatAreNoCloudEventsAreReadByTheirFields() throws Exception {
        Receiver receiver = new Receiver(newDatabase());
        start(receiver.node(plainInbox()));
        byte[] body = "{\"order\": {\"number\": 4711, \"revision\": 7}, \"total\": 10.50}".getBytes(UTF_8);

        far.sendPlain(Map.of("ref", "m-1", "kind", "order.placed"), body);
        far.sendPlain(Map.of("ref", "m-1", "kind", "order.placed"), body);
        far.sendPlain(Map.of("ref", "m-2", "kind", "order.paid"), body);

        assertThat(receiver.awaitApplied(2))
                .extracting(Event::id, Event::type, Event::key, Event::senderVersion, Event::payload)
                .containsExactly(
                        tuple("m-1", "order.placed", "4711", OptionalLong.of(7), body),
                        tuple("m-2", "order.paid", "4711", OptionalLong.of(7), body));
    }

    @Test
    void unreadableMessagesAreSetAsideAndTheRestMoveOn() throws Exception {
        Receiver receiver = new Receiver(newDatabase());
        start(receiver.node(plainInbox()).maxPayloadBytes(1000));
        byte[] withoutId = "{\"order\": {\"number\": 1}}".getBytes(UTF_8);
        byte[] malformed = {'{', (byte) 0xFF, 0};
        byte[] tooLarge = ("{\"order\": {\"number\": 1}}" + " ".repeat(1000)).getBytes(UTF_8);

        far.sendPlain(Map.of("kind", "order.placed"), withoutId);
        far.sendPlain(Map.of("ref", "malformed", "kind", "order.placed"), malformed);
        far.sendPlain(Map.of("ref", "too-large", "kind", "order.placed"), tooLarge);
        far.sendPlain(Map.of("ref", "good", "kind", "order.placed"), "{\"order\": {\"number\": 2}}".getBytes(UTF_8));

        assertThat(receiver.awaitApplied(1)).extracting(Event::id).containsExactly("good");
        Wait.untilAsserted(() -> assertThat(receiver.setAside()).isEqualTo(3));
        assertThat(List.of(withoutId, malformed, tooLarge)).allMatch(receiver::hasSetAside);
    }

    @Test
    void secretsReachNoLogErrorOrToString() {
        try (LogCapture log = new LogCapture()) {
            FarSide.Stranger stranger = far.stranger(OUT, "test.*");
            Waybill node =
                    start(node(newDatabase(), stranger.sender().retry(BRIEF).timeout(Duration.ofSeconds(1))));

            publish(node, event("1", "k"));
            Wait.until(() -> !healthy(node) && log.text().contains("WARN"));
            List<Object> shown = List.of(
                    node.health(),
                    node.operations().status(),
                    node.operations().trace("1"),
                    failed(node).stream().map(FailedEvent::error).toList(),
                    stranger.sender(),
                    stranger.holders());
            node.close();

            assertThat(shown + log.text()).doesNotContain(stranger.secret());
        }
    }

    private Subscriber<?> sender(Retry retry) {
        return far.sender(OUT, "test.*").retry(retry);
    }

    private Inbox plainInbox() {
        return Inbox.named("in")
                .from(far.source())
                .id(Field.header("ref"))
                .type(Field.header("kind"))
                .key(Field.json("/order/number"))
                .version(Field.json("/order/revision"));
    }

    private static boolean healthy(Waybill node) {
        return node.health().healthy() && node.operations().status().health().healthy();
    }

    private List<CloudEvent> awaitArrivals(int count) throws Exception {
        Wait.untilAsserted(() -> assertThat(far.arrivals().size()).isGreaterThanOrEqualTo(count));
        return far.arrivals().stream().map(Arrival::event).toList();
    }

    private Stream<String> arrivedIds() throws Exception {
        return far.arrivals().stream().map(arrival -> arrival.event().getId());
    }

    private Arrival arrival(String id) throws Exception {
        List<Arrival> matches = far.arrivals().stream()
                .filter(arrival -> arrival.event().getId().equals(id))
                .toList();
        assertThat(matches).as("arrivals with the id '%s'", id).hasSize(1);
        return matches.get(0);
    }

    private static Map<Object, List<String>> idsByKey(List<NewEvent> events) {
        return byKey(events.stream(), NewEvent::key, NewEvent::id);
    }

    private static <T> Map<Object, List<String>> byKey(
            Stream<T> events, Function<T, Object> key, Function<T, String> id) {
        return events.collect(groupingBy(key, mapping(id, toList())));
    }
}
