package dev.waybill.contract;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Retry;
import dev.waybill.RetryAfter;
import dev.waybill.ServiceDown;
import dev.waybill.ServiceGone;
import dev.waybill.SetupException;
import dev.waybill.Trace.State;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
@Tag("policy")
class ExternalListenerTest extends ExternalContract {

    private final AtomicBoolean down = new AtomicBoolean(true);

    @Test
    void twoHundredCallsRunAtOnceOnATinyPoolAndHoldNoConnection() throws InterruptedException {
        CountDownLatch running = new CountDownLatch(200);
        CountDownLatch finish = new CountDownLatch(1);
        HikariDataSource pool = db.pool(2);
        Waybill waybill = start(node(pool)
                .listener(calling(event -> {
                            running.countDown();
                            Wait.on(finish);
                        })
                        .concurrency(200)));
        waybill.inTransaction(tx -> tx.publishAll(events(300, 300)));

        Wait.on(running);
        Wait.until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
        assertThat(calls).hasSize(200);

        finish.countDown();
        awaitDone(300);
        assertThat(called()).hasSize(300).doesNotHaveDuplicates();
    }

    @Test
    void threeNodesKeepEachKeyInOrderThroughRetriesAndRepeatNothingElse() {
        Set<String> inFlight = ConcurrentHashMap.newKeySet();
        AtomicInteger overlaps = new AtomicInteger();
        ExternalListener listener = calling(event -> {
            overlaps.addAndGet(inFlight.add(event.key()) ? 0 : 1);
            db.execute("SELECT 1");
            inFlight.remove(event.key());
            if (event.version() % 10 == 0 && event.attempt() == 1) {
                throw new IllegalStateException("once");
            }
        });
        start(listener);
        start(listener);
        start(listener).inTransaction(tx -> tx.publishAll(events(1500, 30)));

        awaitDone(1500);
        assertThat(overlaps).hasValue(0);
        assertThat(calls).hasSize(1650);
        assertThat(calls.stream().collect(groupingBy(ExternalEvent::key)).values())
                .allSatisfy(ofKey ->
                        assertThat(ofKey).extracting(ExternalEvent::version).isSorted());
        assertThat(pending()).isEmpty();
    }

    @Test
    void unorderedRunsOneKeysEventsTogether() {
        CountDownLatch together = new CountDownLatch(5);
        start(calling(event -> {
                            together.countDown();
                            Wait.on(together);
                        })
                        .unordered())
                .inTransaction(tx -> tx.publishAll(events(5, 1)));
        awaitDone(5);
        assertThat(calls).hasSize(5);
    }

    @Test
    void theIdempotencyKeyIsPerListenerAndEventAndSurvivesARename() {
        List<String> others = new CopyOnWriteArrayList<>();
        try (Waybill waybill = node().listener(calling(event -> {
                    throw new IllegalStateException("always");
                }))
                .listener(ExternalListener.named("other")
                        .on(TYPE, String.class, event -> others.add(event.idempotencyKey())))
                .start()) {
            publish(waybill, event("e"), event("e").withSource("elsewhere"));
            awaitPending("e failed 3", "e failed 3");
        }
        assertThat(calls.stream().map(ExternalEvent::idempotencyKey).distinct())
                .hasSize(2)
                .doesNotContainAnyElementsOf(others);

        List<String> renamed = new CopyOnWriteArrayList<>();
        Waybill waybill = start(ExternalListener.named("y")
                .formerly("x")
                .on(TYPE, String.class, event -> renamed.add(event.idempotencyKey())));
        waybill.operations().retry(awaitFailed(waybill, "y"));
        Wait.until(() -> !renamed.isEmpty());
        assertThat(calls).extracting(ExternalEvent::idempotencyKey).containsAll(renamed);
    }

    @Test
    void anOrdinaryDuplicateIsStoppedByTheClaim() {
        Waybill waybill = start(calling());
        waybill.inTransaction(tx ->
                tx.publish(event(tx.publish(NewEvent.json(TYPE, "{}").withKey("k")), "k")));
        publish(waybill, event("last", "k"));

        awaitDone(2);
        assertThat(calls).extracting(ExternalEvent::version).containsExactly(1L, 3L);
    }

    @Test
    void aPermanentFailureHoldsItsKeyUntilItIsSkipped() {
        Waybill waybill = start(calling(event -> {
            if (event.id().equals("bad")) {
                throw new PermanentFailure("no such mailbox");
            }
        }));
        publish(waybill, event("bad", "k"), event("behind", "k"), event("free", "j"));
        awaitPending("bad failed 1", "behind waiting 0");

        waybill.operations().skip(awaitFailed(waybill, "x"), "the customer has left");

        awaitRest();
        assertThat(pending()).isEmpty();
        assertThat(called()).containsExactlyInAnyOrder("bad", "free", "behind");
    }

    @Test
    void retryAfterReplacesTheBackoff() {
        Waybill waybill = start(calling(event -> {
            throw new RetryAfter(Duration.ofHours(2), "429");
        }));
        publish(waybill, event("e"));

        awaitFate(waybill, "e", "x", State.RETRYING);
        assertThat(fate(waybill, "e", "x").at())
                .isBetween(Instant.now().plusSeconds(7000), Instant.now().plusSeconds(7200));
        assertThat(pending()).containsExactly("e due 1");
    }

    @Test
    void anOutageSpendsNoAttemptsAndIsOnlyProbed() {
        Waybill waybill = start(downService().retry(Retry.attempts(1)).concurrency(4));
        waybill.inTransaction(tx -> tx.publishAll(events(200, 50)));

        Wait.until(() -> calls.size() >= 7);
        assertThat(calls.size()).isLessThan(20);
        assertThat(waybill.health().problems()).containsExactly("The listener x says that its service is down.");
        assertThat(waybill.operations().status().health().problems())
                .singleElement()
                .asString()
                .contains("service down");

        down.set(false);
        awaitDone(200);
        assertThat(calls).allMatch(event -> event.attempt() == 1);
        assertThat(waybill.health().healthy()).isTrue();
    }

    @Test
    void anOutageThatNamesAPauseHoldsEveryCallAndSpendsNoAttempt() {
        List<Long> times = new CopyOnWriteArrayList<>();
        Waybill waybill = start(calling(event -> {
                    times.add(System.nanoTime());
                    if (down.getAndSet(false)) {
                        throw new ServiceDown(Duration.ofSeconds(1), "503");
                    }
                })
                .concurrency(1)
                .retry(Retry.attempts(1)));
        waybill.inTransaction(tx -> tx.publishAll(events(3, 3)));

        awaitDone(3);
        assertThat(Duration.ofNanos(times.get(1) - times.get(0))).isGreaterThan(Duration.ofSeconds(1));
    }

    @Test
    void aServiceThatIsGoneFailsOneEventAndPausesTheRest() {
        Waybill waybill = start(node(db.pool(1))
                .listener(calling(event -> {
                            if (down.get()) {
                                throw new ServiceGone("410");
                            }
                        })
                        .concurrency(1)));
        waybill.inTransaction(tx -> tx.publishAll(events(3, 3)));

        Wait.until(() -> waybill.operations().status().subscriptions().get(0).paused());
        assertThat(pending()).map(row -> row.substring(3)).containsExactlyInAnyOrder("failed 1", "due 0", "due 0");
        assertThat(waybill.operations().actions(Long.MAX_VALUE, 1).get(0).actor())
                .isEqualTo("waybill");
        down.set(false);
        waybill.operations().resume("x");
        awaitDone(2);
    }

    @Test
    void pastMaxOutageAttemptsCount() {
        publish(start(downService().maxOutage(Duration.ofMillis(500))), event("a"), event("b"));
        awaitPending("a failed 3", "b failed 3");
        assertThat(calls.size()).isGreaterThan(6);
    }

    @Test
    void anEventThatLooksLikeAnOutageFailsWhileOthersGetThrough() {
        Waybill waybill = start(calling(event -> {
            if (event.id().equals("bad")) {
                throw new ServiceDown("503");
            }
        }));
        publish(waybill, event("bad"));

        Wait.until(() -> {
            publish(waybill, NewEvent.json(TYPE, "{}"));
            return pending().contains("bad failed 3");
        });
        assertThat(awaitFailed(waybill, "x").error()).contains("503");
    }

    @Test
    void theRateLimitSpacesCalls() {
        List<Long> times = new CopyOnWriteArrayList<>();
        Waybill waybill = start(calling(event -> times.add(System.nanoTime())).rateLimit(20, Duration.ofSeconds(1)));
        long published = System.nanoTime();
        waybill.inTransaction(tx -> tx.publishAll(events(21, 21)));

        awaitDone(21);
        // Twenty gaps of 50 ms.
        assertThat(Duration.ofNanos(Collections.max(times) - published)).isGreaterThan(Duration.ofSeconds(1));
    }

    @Test
    void anExpiredEventIsRecordedAndNotSentAndItsKeyGoesOn() {
        Waybill waybill = start(calling().expireAfter(Duration.ofMinutes(15)));
        publish(waybill, event("stale", "k").withTime(Instant.now().minusSeconds(901)), event("fresh", "k"));

        awaitDone(2);
        assertThat(called()).containsExactly("fresh");
        assertThat(fate(waybill, "stale", "x").state()).isEqualTo(State.EXPIRED);
    }

    @Test
    void aCallThatOutlastsItsLeaseHasItRenewed() throws InterruptedException {
        CountDownLatch finish = new CountDownLatch(1);
        ExternalListener listener = calling(event -> Wait.on(finish)).lease(Duration.ofSeconds(1));
        publish(start(listener.concurrency(1)), event("e"));
        Wait.until(() -> !calls.isEmpty());
        awaitPending("e running 1");

        Set<String> leaseEnds = ConcurrentHashMap.newKeySet();
        Wait.until(() -> leaseEnds.addAll(db.rows("SELECT due_at FROM waybill_pending")) && leaseEnds.size() > 4);
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_pending WHERE due_at > " + engine.sql.now()) == 1);
        finish.countDown();

        awaitDone(1);
        assertThat(calls).hasSize(1);
    }

    @Test
    void aCallThatEndsDuringADatabaseOutageIsRecordedAfterwards() throws InterruptedException {
        CountDownLatch crashed = new CountDownLatch(1);
        Waybill waybill = start(calling(event -> Wait.on(crashed)).parkWhenUnsure());
        publish(waybill, event("e", "k"), event("next", "k"));
        Wait.until(() -> !calls.isEmpty());

        db.whileDown(() -> {
            crashed.countDown();
            Wait.until(() -> !waybill.health().healthy());
        });

        awaitDone(2);
        assertThat(called()).containsExactly("e", "next");
    }

    @Test
    void anOldNodeLeavesATypeThatItDoesNotKnow() {
        ExternalListener updated = calling().on("test.new", byte[].class, calls::add);
        start(calling());
        backlog(updated, List.of(NewEvent.json("test.new", "{}").withId("new").withKey("k"), event("behind", "k")));
        awaitPending("new due 0", "behind waiting 0");

        start(updated);
        awaitDone(2);
        assertThat(called()).containsExactly("new", "behind");
    }

    @Test
    void aSubscriptionCannotChangeItsKind() {
        start(applying("x"));
        assertThatThrownBy(() -> start(calling()))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("kind");
    }

    @Test
    void eventsThatAllLookLikeAnOutageDoNotKeepNewerOnesOut() {
        Waybill waybill = start(calling(event -> {
            if (!event.id().equals("good")) {
                throw new ServiceDown("503");
            }
        }));
        waybill.inTransaction(tx -> tx.publishAll(events(3, 3)));
        Wait.until(() -> calls.size() >= 4);

        publish(waybill, event("good"));

        awaitDone(1);
        assertThat(called()).contains("good");
    }

    @Test
    void aNodeDoesNotTakeOverItsOwnCallsAfterWaitingForAConnection() throws Exception {
        CountDownLatch finish = new CountDownLatch(1);
        HikariDataSource pool = db.pool(1);
        Waybill waybill = start(node(pool)
                .listener(calling(event -> Wait.on(finish)).parkWhenUnsure().lease(Duration.ofSeconds(1))));
        publish(waybill, event("e"));
        Wait.until(() -> !calls.isEmpty());

        try (var hog = pool.getConnection()) {
            Wait.until(() -> db.number("SELECT count(*) FROM waybill_pending WHERE due_at < " + engine.sql.now()) == 1);
            finish.countDown();
        }

        awaitFate(waybill, "e", "x", State.APPLIED);
        assertThat(calls).hasSize(1);
    }

    @Test
    void aConfirmationThatComesAfterATakeoverStillCounts() throws Exception {
        CountDownLatch finish = new CountDownLatch(1);
        ExternalListener listener =
                calling(event -> Wait.on(finish)).parkWhenUnsure().lease(Duration.ofSeconds(1));
        HikariDataSource pool = db.pool(1);
        publish(start(node(pool).listener(listener)), event("e"));
        Wait.until(() -> !calls.isEmpty());

        try (var hog = pool.getConnection()) {
            start(listener);
            awaitPending("e failed 1");
            finish.countDown();
        }

        awaitDone(1);
        assertThat(pending()).isEmpty();
        assertThat(calls).hasSize(1);
    }

    private ExternalListener downService() {
        return calling(event -> {
            if (down.get()) {
                throw new ServiceDown("connection refused");
            }
        });
    }
}
