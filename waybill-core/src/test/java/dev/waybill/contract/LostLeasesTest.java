package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Failures;
import dev.waybill.NewEvent;
import dev.waybill.NoEffect;
import dev.waybill.Replay;
import dev.waybill.StartFrom;
import dev.waybill.UnknownOutcome;
import dev.waybill.Waybill;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An external listener whose database goes back in time. The call of the event "slow" runs until it is let go. */
@Tag("slow")
class LostLeasesTest extends ExternalContract {

    private static final Duration SHORT_LEASE = Duration.ofSeconds(1);

    private final CountDownLatch letGo = new CountDownLatch(1);
    private TcpProxy proxy;

    @BeforeEach
    void openProxy() throws IOException {
        proxy = proxy();
    }

    @AfterEach
    void letCallsReturn() {
        letGo.countDown();
    }

    @Test
    void callsThatFinishedInTheLostTailAreParkedAndAnEventThatTakesALostPositionIsNot() throws SQLException {
        ExternalListener listener = listener().parkWhenUnsure();
        backlog(listener, List.of(event("a"), event("b")));
        Snapshot replica = snapshot("replica");
        publish(startBehindProxy(listener), event("lost"));
        awaitDone(3);

        failOver(replica, event("new"));

        awaitDone(1);
        awaitPending("a failed 0", "b failed 0");
        assertThat(called()).containsExactlyInAnyOrder("a", "b", "lost", "new");
    }

    @Test
    void aLostEventThatIsPublishedAgainIsParkedWhateverItsPosition() throws SQLException {
        ExternalListener listener = listener().parkWhenUnsure();
        Waybill node = startBehindProxy(listener);
        Snapshot replica = snapshot("replica");
        publish(node, event("resent"));
        awaitDone(1);

        failOver(replica, event("new"), event("resent"));

        awaitPending("resent failed 0");
        awaitDone(1);
        assertThat(called()).containsExactly("resent", "new");
    }

    @Test
    void aRenewalNoticesTheLossAndLeavesTheDistantBacklogOutOfDoubt() throws SQLException {
        ExternalListener listener = listener().concurrency(1).lease(SHORT_LEASE);
        backlog(listener, List.of(event("slow", "k0")));
        backlog(listener, events(600, 1));
        Snapshot replica = snapshot("replica");
        startBehindProxy(listener);
        Wait.until(() -> calls.size() == 1);

        failOver(replica);

        Wait.untilAsserted(() -> assertThat(doubtedThrough()).isBetween(1L, 500L));
        assertThat(called()).containsExactly("slow");
    }

    @Test
    void aStoppingNodeNoticesTheLossWhenItRecordsItsLastCall() throws Exception {
        ExternalListener listener = listener().parkWhenUnsure().concurrency(1);
        backlog(listener, List.of(event("slow")));
        Snapshot replica = snapshot("replica");
        Waybill node = start(listener);
        Wait.until(() -> calls.size() == 1);
        Thread closing = beginClosing(node);

        replica.restore();
        letGo.countDown();
        closing.join();
        start(listener);

        awaitPending("slow failed 0");
        assertThat(called()).containsExactly("slow");
    }

    @Test
    void aCallThatIsStillRunningIsNotStartedAgainAndSettlesItsEvent() throws SQLException {
        backlog(listener(), List.of(event("slow", "k"), event("behind", "k")));
        Snapshot replica = snapshot("replica");
        startBehindProxy(listener());
        Wait.until(() -> calls.size() == 1);

        failOver(replica, event("new"));
        awaitDone(1);
        letGo.countDown();

        awaitDone(3);
        assertThat(called()).containsExactly("slow", "new", "behind");
    }

    @Test
    void aConfirmationIsNotRecordedOnTheEventThatNowHasItsPosition() throws SQLException {
        backlog(listener(), List.of());
        Snapshot replica = snapshot("replica");
        Waybill node = startBehindProxy(listener());
        publish(node, event("slow"));
        Wait.until(() -> calls.size() == 1);

        failOver(replica, event("refused"));
        awaitPending("refused failed 3");
        letGo.countDown();
        node.close();

        assertThat(db.number("SELECT position FROM waybill_pending")).isOne();
        assertThat(db.number("SELECT count(*) FROM waybill_claim WHERE consumer LIKE 'listener:%'"))
                .isZero();
    }

    @Test
    void aLostRetryOfAParkedEventIsParkedAgain() throws SQLException {
        ExternalListener listener = calling(event -> {
                    if (calls.size() == 1) {
                        throw new UnknownOutcome("no answer");
                    }
                })
                .parkWhenUnsure();
        Waybill node = startBehindProxy(listener);
        publish(node, event("e"));
        awaitFailed(node, "x");
        node.operations().pause("x");
        node.operations().retry(Failures.all());
        Snapshot replica = snapshot("replica");
        node.operations().resume("x");
        awaitDone(1);

        failOver(replica);

        awaitPending("e failed 0");
        assertThat(called()).containsExactly("e", "e");
    }

    @Test
    void aLeaseFromOneServerNeverGetsItsPayloadFromAnother() throws SQLException {
        backlog(listener(), List.of());
        Snapshot empty = snapshot("empty");
        try (Waybill sequencing = start(node())) {
            publish(sequencing, event("other"));
            Wait.until(() -> db.number("SELECT count(*) FROM waybill_log") == 1);
        }
        Snapshot replica = snapshot("replica");
        empty.restore();
        backlog(listener(), List.of(event("lost")));
        AtomicBoolean failedOver = new AtomicBoolean();

        start(node(Interludes.in(db.pool(10), connection -> {
                    if (Thread.currentThread().getName().contains("dispatcher")
                            && pending().contains("lost running 1")
                            && !failedOver.getAndSet(true)) {
                        replica.restore();
                    }
                }))
                .listener(listener()));

        Wait.until(() -> {
            engine.sql.askForSurvey(db);
            return called().contains("other");
        });
        awaitRest();
        assertThat(called()).containsOnlyOnce("other");
        assertThat(calls.stream().filter(call -> call.id().equals("other")).map(call -> call.attempt()))
                .containsExactly(1);
        assertThat(failedOver).isTrue();
    }

    @Test
    void aTakeoverAndASkipAreNoLoss() {
        ExternalListener listener = listener().parkWhenUnsure().lease(SHORT_LEASE);
        backlog(listener, List.of(event("refused"), event("slow")));
        Waybill cutOff = startBehindProxy(listener);
        awaitPending("refused failed 3", "slow running 1");
        proxy.refuse();
        try (Waybill successor = start(listener)) {
            awaitPending("refused failed 3", "slow failed 1");
            successor.operations().skip(successor.operations().failed("x", 2).get(1), "the bank has it");
        }

        proxy.restore();
        letGo.countDown();
        backlog(listener, List.of(event("later")));
        awaitDone(2);
        cutOff.close();

        assertThat(doubtedThrough()).isZero();
    }

    @Test
    void theDoubtDoesNotReachHistoryThatIsAskedForLater() throws SQLException {
        ExternalListener listener = listener().parkWhenUnsure().startFrom(StartFrom.now());
        backlog(applying("other"), List.of(event("early")));
        backlog(listener, List.of(event("e")));
        Snapshot replica = snapshot("replica");
        Waybill node = startBehindProxy(listener);
        awaitDone(1);
        failOver(replica);
        awaitPending("e failed 0");

        node.operations().replay(Replay.from("x", 1));

        awaitDone(1);
        assertThat(called()).containsExactly("e", "early");
    }

    @Test
    void aNodesFirstLeaseClearsAwayOnlyTheWatermarksOfNodesThatAreLongGone() {
        Waybill node = start(listener());
        long yesterday = (System.currentTimeMillis() - Duration.ofDays(1).toMillis()) * 1000;
        String insert = "INSERT INTO waybill_accepted_version (consumer, %s, version) VALUES (?, ?, ?)"
                .formatted(engine == Engine.POSTGRESQL ? "key" : "`key`");
        db.execute(insert, "dispatcher", "gone", 1);
        db.execute(insert, "dispatcher", "idle", yesterday);
        db.execute(insert, "guard:g", "k", 2);

        publish(node, event("e"));
        awaitDone(1);

        assertThat(db.rows("SELECT version FROM waybill_accepted_version WHERE version <= ?", yesterday))
                .containsExactlyInAnyOrder("2", String.valueOf(yesterday));
    }

    private ExternalListener listener() {
        return calling(event -> {
            if (event.id().equals("slow")) {
                letGo.await();
            } else if (event.id().equals("refused")) {
                throw new NoEffect("refused");
            }
        });
    }

    private Waybill startBehindProxy(ExternalListener listener) {
        return start(node(through(proxy)).pollInterval(Duration.ofMillis(100)).listener(listener));
    }

    private Snapshot snapshot(String name) {
        return Snapshot.take(engine, db, name);
    }

    /** The events are published on the new primary before the node finds it. */
    private void failOver(Snapshot replica, NewEvent... events) throws SQLException {
        proxy.refuse();
        replica.restore();
        try (Waybill publisher = node().publishOnly().start()) {
            publish(publisher, (Object[]) events);
        }
        proxy.restore();
    }

    private long doubtedThrough() {
        return db.number("SELECT doubted_through FROM waybill_subscription");
    }
}
