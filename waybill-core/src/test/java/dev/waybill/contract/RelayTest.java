package dev.waybill.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.FailedEvent;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Trace;
import dev.waybill.Waybill;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RelayTest extends RelayContract {

    @Test
    void anEventIsRecordedOnlyAfterItsConfirmation() throws InterruptedException {
        CountDownLatch sending = new CountDownLatch(1);
        CountDownLatch confirm = new CountDownLatch(1);
        broker.answer = event -> {
            sending.countDown();
            Wait.on(confirm);
            return Receipt.CONFIRMED;
        };
        Waybill waybill = start(node().relay(relay()));
        publish(waybill, NewEvent.json(TYPE, "{\"a\": 10.50}").withId("e").withHeader("traceparent", "00-ab"));

        Wait.on(sending);
        assertThat(fate(waybill, "e", "r").state()).isEqualTo(Trace.State.RUNNING);
        assertThat(status(waybill).backlog()).isEqualTo(1);
        confirm.countDown();

        awaitFate(waybill, "e", "r", Trace.State.APPLIED);
        assertThat(status(waybill).backlog()).isZero();
        Event<byte[]> sent = broker.received.remove();
        assertThat(sent.payload()).isEqualTo("{\"a\": 10.50}".getBytes(UTF_8));
        assertThat(sent.headers()).isEqualTo(Map.of("traceparent", "00-ab"));
    }

    @Test
    void aBacklogGoesOutInWideWavesWithoutClaims() {
        backlog(applying("other"), events(3000, 500));
        start(relay().lanes(1));

        broker.await(3000);

        broker.assertOnceInOrder(3000);
        assertThat(broker.calls.stream().mapToInt(List::size).max()).hasValue(500);
        assertThat(db.number("SELECT count(*) FROM waybill_claim WHERE consumer LIKE 'listener:%'"))
                .isZero();
    }

    @Test
    void nodesShareTheLanesAndSendNothingTwice() throws Exception {
        List<Waybill> nodes = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            nodes.add(start(node(db.pool(config -> config.setTransactionIsolation("TRANSACTION_SERIALIZABLE")))
                    .relay(relay())));
        }
        Waybill publisher = start(node().publishOnly());
        List<NewEvent> all = events(1500, 40);
        for (int i = 0; i < all.size(); i += 50) {
            List<NewEvent> some = all.subList(i, i + 50);
            publisher.inTransaction(tx -> tx.publishAll(some));
            if (i == 500) {
                nodes.get(0).close();
            } else if (i == 1000) {
                nodes.get(1).operations().addLanes("r", 7);
            }
        }

        awaitSentOnceInOrder(1500);
        assertThat(status(publisher).lanes()).isEqualTo(7);
    }

    @Test
    void aCleanStopBetweenWavesRecordsWhatWasConfirmed() throws Exception {
        // After these, the lane's pages have grown to four events.
        backlog(relay().lanes(1), events(3, 3));
        backlog(
                relay().lanes(1),
                List.of(event("a1", "a"), event("a2", "a"), event("b1", "b"), event("b2", "b"), event("b3", "b")));
        CountDownLatch sending = new CountDownLatch(1);
        CountDownLatch confirm = new CountDownLatch(1);
        broker.answer = event -> {
            if (event.id().equals("a1")) {
                sending.countDown();
                Wait.on(confirm);
            }
            return Receipt.CONFIRMED;
        };
        Waybill first = start(relay().lanes(1));
        Wait.on(sending);

        Thread closing = beginClosing(first);
        confirm.countDown();
        closing.join();

        assertThat(broker.ids()).containsExactly("e0", "e1", "e2", "a1", "b1");
        assertThat(pending()).containsExactly("a2 due 0");
        start(relay().lanes(1));
        awaitSentOnceInOrder(8);
    }

    @Test
    void aSlowBrokerWithAHotKeyGetsEachEventOnce() {
        broker.answer = event -> {
            TimeUnit.MILLISECONDS.sleep("hot".equals(event.key()) ? 80 : 0);
            return Receipt.CONFIRMED;
        };
        List<NewEvent> events = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            events.addAll(List.of(event("h" + i, "hot"), event("c" + i, "cold" + i)));
        }
        Waybill waybill = start(relay().lanes(1).timeout(Duration.ofSeconds(2)));
        waybill.inTransaction(tx -> tx.publishAll(events));

        awaitSentOnceInOrder(60);
    }

    @Test
    void aRefusedEventFailsAloneAndHoldsOnlyItsKey() {
        refuseBad(false);
        Waybill waybill = start(relay().lanes(1));
        waybill.inTransaction(tx -> tx.publishAll(List.of(
                event("a1", "a"),
                event("b1", "b"),
                event("bad", "a"),
                event("b2", "b"),
                event("a3", "a"),
                event("n"))));

        awaitPending("bad failed 3", "a3 waiting 0");
        publish(waybill, event("a4", "a"), event("b3", "b"));
        awaitPending("bad failed 3", "a3 waiting 0", "a4 waiting 0");
        assertThat(sentAtRest()).containsExactlyInAnyOrder("a1", "b1", "b2", "n", "b3");
        assertThat(broker.triesOf("bad")).isEqualTo(3);
        assertThat(fate(waybill, "a3", "r").behind()).isEqualTo("bad");
        assertThat(fate(waybill, "b2", "r").state()).isEqualTo(Trace.State.APPLIED);
        assertThat(waybill.health().problems()).isEmpty();
        FailedEvent failed = awaitFailed(waybill, "r");
        assertThat(failed.error()).contains("too large");

        broker.confirmAll();
        waybill.operations().retry(failed);

        awaitSentOnceInOrder(8);
    }

    @Test
    void anUnorderedRelayLetsAKeyPassItsFailedEvent() {
        refuseBad(true);
        Waybill waybill = start(relay().unordered());
        waybill.inTransaction(tx -> tx.publishAll(List.of(event("bad", "a"), event("a2", "a"), event("a3", "a"))));

        awaitPending("bad failed 1");
        assertThat(sentAtRest()).containsExactly("a2", "a3");
    }

    @Test
    void randomRefusalsAndSilencesOnTwoNodesKeepEveryKeyInOrder() {
        Receipt refused = new Receipt.Refused(new IllegalStateException("nack"), false);
        Random random = new Random(1);
        broker.answer = event -> switch (random.nextInt(40)) {
            case 0 -> refused;
            case 1 -> MemoryBroker.DOWN;
            default -> Receipt.CONFIRMED;
        };
        Relay relay = relay().retry(new Retry(100, Duration.ofMillis(1), Duration.ofMillis(5)));
        start(relay);
        start(relay).inTransaction(tx -> tx.publishAll(events(600, 30)));

        awaitSentOnceInOrder(600);
    }

    @Test
    void anEventLargerThanAPageIsSentInItsPlace() {
        Waybill waybill = start(node().maxPayloadBytes(4 << 20).relay(relay()));
        NewEvent large = NewEvent.bytes(TYPE, "image/png", new byte[3 << 20]).withKey("k");
        waybill.inTransaction(tx -> tx.publishAll(List.of(event("before", "k"), large, event("after", "k"))));

        awaitSentOnceInOrder(3);
        assertThat(broker.received).extracting(event -> event.payload().length).containsExactly(2, 3 << 20, 2);
    }

    @Test
    void aSharedDestinationIsClosedOnceAndOnlyAfterItsLastCall() throws Exception {
        CountDownLatch sending = new CountDownLatch(1);
        CountDownLatch confirm = new CountDownLatch(1);
        broker.answer = event -> {
            sending.countDown();
            Wait.on(confirm);
            return broker.closed.get() == 0 ? Receipt.CONFIRMED : MemoryBroker.DOWN;
        };
        Waybill waybill = start(relay(), Relay.named("idle").types("none").to(broker));
        publish(waybill, event("e"));
        Wait.on(sending);

        Thread closing = beginClosing(waybill);
        confirm.countDown();
        closing.join();

        assertThat(broker.ids()).containsExactly("e");
        assertThat(broker.closed).hasValue(1);
    }
}
