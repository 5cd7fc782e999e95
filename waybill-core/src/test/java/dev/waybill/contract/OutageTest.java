package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.CommitInDoubtException;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The database fails, not the event. With one attempt each, an attempt wrongly spent would show as FAILED. */
@Tag("slow")
class OutageTest extends Contract {

    private static final Retry ONE_ATTEMPT = Retry.attempts(1);

    /** The lane's first event is counted before it runs, and a later one is not. */
    @ParameterizedTest
    @ValueSource(strings = {"e0", "e20"})
    void aDatabaseCrashInMidListenerSpendsNoAttempt(String during) throws InterruptedException {
        CountDownLatch running = new CountDownLatch(1);
        CountDownLatch crashed = new CountDownLatch(1);
        Waybill waybill = start(applying("l", (event, tx) -> {
                    if (event.id().equals(during)) {
                        running.countDown();
                        Wait.on(crashed);
                    }
                })
                .retry(ONE_ATTEMPT)
                .lanes(1));
        waybill.inTransaction(tx -> tx.publishAll(events(50, 5)));
        Wait.on(running);

        db.whileDown(() -> {
            crashed.countDown();
            Wait.until(() -> !waybill.health().healthy());
        });

        awaitOnceInOrder("l", 50);
        Wait.until(() -> waybill.health().healthy());
    }

    @Test
    void anAttemptThatAnotherNodeGaveUpOnDuringAnOutageIsStillTakenBack() throws Exception {
        CountDownLatch running = new CountDownLatch(1);
        CountDownLatch late = new CountDownLatch(1);
        Waybill slowToReturn = start(applying("l", (event, tx) -> {
                    running.countDown();
                    Wait.on(late);
                })
                .retry(ONE_ATTEMPT));
        publish(slowToReturn, event("e", "k"));
        Wait.on(running);
        db.whileDown(() -> {});
        start(applying("l").retry(ONE_ATTEMPT));
        awaitPending("e failed 1");

        late.countDown();

        awaitApplied("l", "e");
    }

    @Test
    void wakeUpsFromOtherNodesWorkAgainAfterARestart() {
        Waybill consumer = start(applying("l"));
        db.whileDown(() -> Wait.until(() -> !consumer.health().healthy()));
        Wait.until(() -> consumer.health().healthy());

        Waybill publisher = start(node().publishOnly());
        for (int i = 1; i <= 3; i++) {
            publish(publisher, event("e" + i));
            awaitCount("l", i);
        }
        assertThat(applied("l")).containsExactly("e1", "e2", "e3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"e0", "e20"})
    void aSilentNetworkSpendsNoAttempt(String during) throws Exception {
        TcpProxy proxy = proxy();
        AtomicBoolean silenced = new AtomicBoolean();
        Listener listener = applying("l", (event, tx) -> {
            if (event.id().equals(during) && silenced.compareAndSet(false, true)) {
                proxy.silence();
                apply("unheard", event, tx);
            }
        });
        listener.retry(ONE_ATTEMPT).timeout(Duration.ofSeconds(1)).lanes(1);
        backlog(listener, events(50, 5));
        Waybill waybill = start(node(through(proxy)).listener(listener).pollInterval(Duration.ofMillis(200)));

        Wait.until(() -> silenced.get() && !waybill.health().healthy());
        proxy.restore();

        awaitCount("l", 50);
        assertThat(applied("l")).doesNotHaveDuplicates();
        assertThat(db.rows("SELECT DISTINCT attempt FROM effect")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"e0", "e3"})
    void aListenersCommitWhoseReplyIsLostHasItsEffectOnce(String during) throws Exception {
        TcpProxy proxy = proxy();
        AtomicInteger cuts = new AtomicInteger();
        Listener listener = applying("l", (event, tx) -> {
            if (event.id().equals(during)) {
                cuts.incrementAndGet();
                proxy.cutReplyTo(engine.sql.listenersCommit(), engine.sql.clientPort(tx.connection()));
            }
        });
        Waybill waybill = start(node(through(proxy)).listener(listener.retry(ONE_ATTEMPT)));
        waybill.inTransaction(tx -> tx.publishAll(events(6, 1)));

        awaitOnceInOrder("l", 6);
        assertThat(cuts).hasValue(1);
    }

    @Test
    void aPublishersCommitWhoseReplyIsLostIsReportedAndStillDelivered() throws Exception {
        TcpProxy proxy = proxy();
        Waybill waybill = start(node(through(proxy)).listener(applying("l")));

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publish(NewEvent.json(TYPE, "{}"));
                    proxy.cutReplyTo("", engine.sql.clientPort(tx.connection()));
                }))
                .isInstanceOf(WaybillException.class)
                .isInstanceOf(CommitInDoubtException.class)
                .hasMessageContaining("lost during the commit");

        awaitOnceInOrder("l", 1);
    }
}
