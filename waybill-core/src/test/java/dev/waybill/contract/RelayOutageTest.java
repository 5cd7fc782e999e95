package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Trace;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With one attempt each, an attempt wrongly spent would show as FAILED. */
@Tag("slow")
@Tag("policy")
class RelayOutageTest extends RelayContract {

    private static final Retry ONE_ATTEMPT = Retry.attempts(1);

    @Test
    void anOutageSpendsNoAttemptsAndShowsInHealth() {
        Waybill waybill = start(relay().retry(ONE_ATTEMPT));
        publish(waybill, event("before"));
        awaitSentOnceInOrder(1);
        broker.answer = event -> MemoryBroker.DOWN;
        waybill.inTransaction(tx -> tx.publishAll(events(200, 20)));

        Wait.until(() -> broker.triesOf("e0") >= 3);
        assertThat(waybill.health().problems()).singleElement().asString().contains("relay r", "Connection refused");
        assertThat(status(waybill).serviceDownSince()).isNotNull();
        assertThat(status(waybill).backlog()).isEqualTo(200);
        assertThat(fate(waybill, "e0", "r").state()).isEqualTo(Trace.State.RETRYING);
        // A lane's first try is counted while it runs.
        Wait.until(() -> db.number("SELECT max(attempts) FROM waybill_pending") == 0);
        broker.confirmAll();

        awaitSentOnceInOrder(201);
        assertThat(waybill.health().problems()).isEmpty();
        assertThat(waybill.operations().status().health().problems()).isEmpty();
    }

    @Test
    void relaysThatWaitForASilentBrokerLeaveAWorkerToTheListeners() {
        CountDownLatch answered = new CountDownLatch(1);
        broker.answer = event -> {
            Wait.on(answered);
            return Receipt.CONFIRMED;
        };
        WaybillBuilder node = node().listener("l", "test.local", (event, tx) -> apply("l", event, tx));
        IntStream.range(0, 6)
                .forEach(i ->
                        node.relay(Relay.named("r" + i).types(TYPE).to(broker).timeout(Duration.ofHours(1))));
        Waybill waybill = start(node);
        publish(waybill, event("relayed"));
        Wait.until(() -> broker.calls.size() >= 3);

        publish(waybill, NewEvent.json("test.local", "{}").withId("local"));
        awaitApplied("l", "local");
        assertThat(broker.received).isEmpty();
        answered.countDown();
    }

    @Test
    void anOutageIsProbedWithPausesAndLeavesTheBacklogInTheLog() {
        Map<Integer, Long> timeOfCall = new ConcurrentHashMap<>();
        broker.answer = event -> {
            timeOfCall.putIfAbsent(broker.calls.size(), System.nanoTime());
            return MemoryBroker.DOWN;
        };
        backlog(relay().lanes(1), events(1000, 1000));
        start(relay().lanes(1));

        Wait.until(() -> timeOfCall.containsKey(6));

        // At least every other call is followed by a pause of 50 ms or more. A retry of one event is not.
        assertThat(Duration.ofNanos(timeOfCall.get(6) - timeOfCall.get(1))).isGreaterThan(Duration.ofMillis(150));
        assertThat(db.number("SELECT count(*) FROM waybill_pending")).isBetween(1L, 500L);
    }

    @Test
    void keysThatGetNoAnswerHideNoOtherAndTheirQueuesDrainInWideWaves() {
        broker.answer = event -> event.id().equals("sound") ? Receipt.CONFIRMED : MemoryBroker.DOWN;
        Waybill waybill = start(relay().lanes(1));
        waybill.inTransaction(tx -> tx.publishAll(events(2000, 20)));
        publish(waybill, event("sound", "another key"));
        broker.await(1);
        broker.calls.clear();

        broker.confirmAll();

        awaitSentOnceInOrder(2001);
        assertThat(broker.calls.size()).isLessThan(300);
    }

    @Test
    void pastMaxOutageAttemptsCount() {
        broker.answer = event -> MemoryBroker.DOWN;
        Waybill waybill = start(relay().maxOutage(Duration.ofMillis(300)));
        publish(waybill, event("e", "k"));

        assertThat(awaitFailed(waybill, "r").error()).contains("maxOutage", "Connection refused");
        assertThat(pending()).containsExactly("e failed 3");
        assertThat(broker.triesOf("e")).isGreaterThan(3);
    }

    @Test
    void anEventThatStaysUnconfirmedWhileOthersGetThroughIsCharged() {
        broker.answer = event -> event.id().equals("bad") ? MemoryBroker.DOWN : Receipt.CONFIRMED;
        Waybill waybill = start(relay().lanes(1));
        publish(waybill, event("bad", "k"), event("behind", "k"));
        AtomicInteger others = new AtomicInteger();

        Wait.until(() -> {
            publish(waybill, event("o" + others.incrementAndGet()));
            return !waybill.operations().failed("r", 1).isEmpty();
        });

        assertThat(awaitFailed(waybill, "r").error()).contains("while other events were");
        assertThat(sentAtRest()).hasSize(others.get()).doesNotHaveDuplicates();
        assertThat(pending()).containsExactly("bad failed 3", "behind waiting 0");
    }

    @Test
    void aDestinationThatHangsKeepsNoTransactionOpenAndLosesNoConfirmation() throws InterruptedException {
        Semaphore hang = new Semaphore(0);
        closeLater(() -> hang.release(1000));
        CountDownLatch hanging = new CountDownLatch(1);
        broker.answer = event -> {
            if (event.version() == 1) {
                return Receipt.CONFIRMED;
            }
            hanging.countDown();
            hang.acquireUninterruptibly();
            return MemoryBroker.DOWN;
        };
        Waybill waybill = start(relay().retry(ONE_ATTEMPT).timeout(Duration.ofMillis(400)));
        waybill.inTransaction(tx -> tx.publishAll(List.of(event("first", "k"), event("second", "k"))));
        Wait.on(hanging);

        // A pause waits for the lane's transaction.
        waybill.operations().pause("r");

        assertThat(pending()).containsExactly("second due 0");
        assertThat(fate(waybill, "second", "r").error()).contains("timeout of 400 ms");
        broker.confirmAll();
        waybill.operations().resume("r");
        awaitSentOnceInOrder(2);
    }

    @Test
    void aDestinationThatThrowsIsAnOutage() {
        broker.answer = event -> {
            throw new NoClassDefFoundError("com/example/Client");
        };
        Waybill waybill = start(relay().retry(ONE_ATTEMPT));
        publish(waybill, event("e"));

        Wait.until(() -> broker.triesOf("e") >= 2);
        assertThat(waybill.health().problems()).singleElement().asString().contains("com/example/Client");
        broker.confirmAll();
        awaitSentOnceInOrder(1);
    }

    @Test
    void aNodeCutOffFromTheBrokerLeavesTheWorkToAnother() {
        MemoryBroker unreachable = new MemoryBroker();
        unreachable.answer = event -> MemoryBroker.DOWN;
        Waybill cutOff = start(Relay.named("r").types(TYPE).to(unreachable).retry(ONE_ATTEMPT));
        cutOff.inTransaction(tx -> tx.publishAll(events(40, 8)));
        Wait.until(() -> !cutOff.health().healthy());

        start(relay().retry(ONE_ATTEMPT));

        awaitSentOnceInOrder(40);
        Wait.until(() -> cutOff.health().healthy());
    }

    @Test
    void whatWasConfirmedAndNotRecordedIsSentAgain() throws Exception {
        TcpProxy proxy = proxy();
        AtomicBoolean cut = new AtomicBoolean();
        broker.answer = event -> {
            if (cut.compareAndSet(false, true)) {
                proxy.refuse();
                proxy.restore();
            }
            return Receipt.CONFIRMED;
        };
        backlog(relay(), List.of(event("e", "k")));
        start(node(through(proxy)).relay(relay().retry(ONE_ATTEMPT)));

        broker.await(2);
        assertThat(sentAtRest()).containsExactly("e", "e");
        assertThat(pending()).isEmpty();
    }
}
