package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.RetryAfter;
import dev.waybill.Trace.State;
import dev.waybill.Waybill;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** While a call may still be running, neither its repeat nor its key's next event starts. */
@Tag("slow")
class OverlapTest extends ExternalContract {

    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration HOUR = Duration.ofHours(1);

    private final CountDownLatch finish = new CountDownLatch(1);
    private final CountDownLatch interrupted = new CountDownLatch(1);

    @AfterEach
    void letCallsReturn() {
        finish.countDown();
    }

    @Test
    void aNodeThatIsCutOffKeepsItsCallForAsLongAsItMayRun() throws Exception {
        CountDownLatch repeated = new CountDownLatch(1);
        TcpProxy network = proxy();
        inCall(through(network), deaf().timeout(HOUR));
        start(calling(event -> repeated.countDown()));

        network.refuse();

        assertThat(repeated.await(2, TimeUnit.SECONDS)).as("repeated").isFalse();
        assertThat(isHeldFor(Duration.ofMinutes(59))).isTrue();
        network.restore();
        finish.countDown();
        awaitDone(2);
        assertThat(called()).containsExactly("e", "next");
    }

    @Test
    void aLostNodesCallIsTakenOverSoonAfterItsTimeout() throws IOException {
        TcpProxy network = proxy();
        inCall(through(network), deaf());
        network.refuse();
        assertThat(isHeldFor(Duration.ofSeconds(33))).isFalse();

        db.execute("UPDATE waybill_pending SET due_at = due_at - INTERVAL '32' SECOND WHERE state = 'running'");
        start(calling());

        awaitDone(2);
        assertThat(called()).containsExactly("e", "e", "next");
        network.restore();
    }

    @Test
    void aCallThatOutlivesItsTimeoutIsRepeatedOnlyOnceItHasReturned() throws InterruptedException {
        Waybill waybill = inCall(db.pool(10), deaf().timeout(SECOND));
        Wait.on(interrupted);

        // Each shows that the node has been through all that it had to record and to start.
        publish(waybill, event("other"));
        awaitFate(waybill, "other", "x", State.APPLIED);
        publish(waybill, event("another"));
        awaitFate(waybill, "another", "x", State.APPLIED);
        assertThat(pending()).containsExactly("e running 1", "next waiting 0");

        finish.countDown();
        awaitDone(4);
        assertThat(called()).containsExactly("e", "other", "another", "e", "next");
    }

    @Test
    void aCallThatNeverReturnsIsGivenUpAfterAnotherLease() {
        inCall(db.pool(10), deaf().timeout(SECOND).lease(SECOND));

        awaitDone(2);
        assertThat(called()).containsExactly("e", "e", "next");
    }

    @Test
    void aCallThatAStopInterruptsIsLeftTheRestOfItsTimeout() {
        inCall(db.pool(10), deaf().timeout(HOUR)).close();

        assertThat(pending()).containsExactly("e due 0", "next waiting 0");
        assertThat(isHeldFor(Duration.ofMinutes(55))).isTrue();
    }

    @Test
    void aStopLeavesACallThatOutlivesItsTimeoutToItsLease() throws InterruptedException {
        Waybill waybill = inCall(db.pool(10), deaf().timeout(SECOND).lease(HOUR));
        Wait.on(interrupted);

        waybill.close();

        assertThat(pending()).containsExactly("e running 1", "next waiting 0");
    }

    @Test
    void aNodeThatIsTakenOverBetweenLeasingAndCallingDoesNotCall() throws Exception {
        AtomicBoolean pause = new AtomicBoolean(true);
        CountDownLatch paused = new CountDownLatch(1);
        CountDownLatch resume = new CountDownLatch(1);
        DataSource pool = Interludes.in(db.pool(10), connection -> {
            boolean dispatcher = Thread.currentThread().getName().contains("dispatcher");
            if (dispatcher && pause.get() && pending().contains("e running 1") && pause.getAndSet(false)) {
                paused.countDown();
                Wait.on(resume);
            }
        });
        Waybill slow = start(node(pool).listener(calling().lease(SECOND)));
        publish(slow, event("e", "k"), event("next", "k"));
        Wait.on(paused);

        try (Waybill successor = node().listener(calling()).start()) {
            awaitDone(2);
        }
        resume.countDown();

        publish(slow, event("last"));
        awaitDone(3);
        assertThat(called()).containsExactly("e", "next", "last");
    }

    /** With a change feed the poll rests until the next row is due, and no feed reports that one is due sooner. */
    @Test
    void aRetryIsMadeIfItsNodeDiesBeforeTellingAnyone() {
        backlog(calling(), List.of(event("e")));
        try (Waybill first = node().listener(calling(event -> {
                    throw new RetryAfter(Duration.ofHours(2), "429");
                }))
                .start()) {
            awaitPending("e due 1");
        }
        db.execute("UPDATE waybill_pending SET state = 'running', token = 1, due_at = " + inSeconds(3000));
        Waybill survivor = start(node().pollInterval(HOUR).listener(calling().lease(HOUR)));
        // By then it has seen that the other call is taken.
        publish(survivor, event("other"));
        awaitDone(1);

        db.execute("UPDATE waybill_pending SET state = 'due', token = NULL, due_at = " + inSeconds(1));

        awaitDone(2);
        assertThat(called()).containsExactly("e", "other", "e");
    }

    private Waybill inCall(DataSource pool, ExternalListener listener) {
        backlog(calling(), List.of(event("e", "k"), event("next", "k")));
        Waybill waybill = start(node(pool).drainTimeout(Duration.ZERO).listener(listener));
        Wait.until(() -> !calls.isEmpty());
        return waybill;
    }

    /** Its first call ignores interrupts, as a socket's read does. */
    private ExternalListener deaf() {
        AtomicBoolean first = new AtomicBoolean(true);
        return calling(event -> {
            boolean hangs = first.getAndSet(false);
            while (hangs && finish.getCount() > 0) {
                try {
                    finish.await();
                } catch (InterruptedException e) {
                    interrupted.countDown();
                }
            }
        });
    }

    private boolean isHeldFor(Duration time) {
        return db.number("SELECT count(*) FROM waybill_pending WHERE due_at > " + inSeconds(time.toSeconds())) == 1;
    }

    private String inSeconds(long seconds) {
        return engine.sql.now() + " + INTERVAL '" + seconds + "' SECOND";
    }
}
