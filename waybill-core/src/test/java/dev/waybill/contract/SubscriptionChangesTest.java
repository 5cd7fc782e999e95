package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.Failures;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.StartFrom;
import dev.waybill.Status;
import dev.waybill.Trace.State;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What operators do to subscriptions, from a node that does not serve them. */
class SubscriptionChangesTest extends ExternalContract {

    private final AtomicBoolean broken = new AtomicBoolean(true);

    @Test
    void nothingIsAppliedBetweenAPauseAndItsResume() throws Exception {
        Waybill waybill = start(applying("l"), applying("other"), calling());
        Operations operations = tool();
        Future<?> publishing = inBackground(() -> {
            publish(waybill, events(400, 10).toArray());
            return true;
        });
        awaitCount("l", 20);

        operations.pause("l");
        operations.pause("x");
        List<String> atPause = applied("l");
        publishing.get();
        publish(waybill, event("during", "k0"));
        awaitCount("other", 401);

        assertThat(applied("l")).isEqualTo(atPause);
        assertThat(called()).doesNotContain("during");
        operations.resumeAll();
        awaitCount("l", 401);
        awaitDone(3 * 401);
        assertThat(called()).doesNotHaveDuplicates();
    }

    @Test
    void aPausedStartDeliversNothingAndShowsWhatWouldBeSent() {
        backlog(calling(), events(3, 3));
        Waybill waybill = start(node().listener(calling())
                .listener(applying("l").startFrom(StartFrom.beginning()))
                .startPaused());
        waybill.operations().resume("l");
        awaitCount("l", 3);

        Status.Subscription x = waybill.operations().status().subscriptions().get(1);
        assertThat(List.of(x.name(), x.paused(), x.backlog())).isEqualTo(List.of("x", true, 3L));
        assertThat(calls).isEmpty();
    }

    @Test
    void aRenameKeepsProgressAndBothNamesWork() {
        Waybill waybill = start(applying("old"), applying("taken"));
        publish(waybill, event("before", "k"));
        awaitCount("old", 1);
        Operations operations = tool();

        assertThatIllegalArgumentException().isThrownBy(() -> operations.rename("old", "taken"));
        operations.rename("old", "new");
        waybill.close();
        publish(start(applying("new")), event("after", "k"));

        awaitApplied("new", "after");
        assertThat(operations.status().subscriptions())
                .extracting(Status.Subscription::name)
                .containsExactly("new", "taken");
        assertThat(operations.failed("old", 1)).isEmpty();
    }

    @Test
    void lanesCanBeAddedAndNotRemoved() {
        Waybill waybill = start(applying("l").lanes(1));
        Operations operations = tool();

        operations.addLanes("l", 5);
        waybill.inTransaction(tx -> tx.publishAll(events(200, 50)));

        awaitCount("l", 200);
        assertThat(operations.status().subscriptions().get(0).lanes()).isEqualTo(5);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> operations.addLanes("l", 4))
                .withMessageContaining("from 5 to 64");
    }

    @Test
    void narrowingSkipsThePendingEventsOfThatTypeAndFreesTheirKeys() {
        backlog(applying("l").on("test.retired", byte[].class, (event, tx) -> {}), List.of());
        Waybill waybill = start(applying("l"));
        NewEvent retired = NewEvent.json("test.retired", "{}").withKey("k");
        publish(waybill, retired.withId("r1"), event("a", "k"), retired.withId("r2"), event("b", "k"));
        awaitPending("r1 due 0", "a waiting 0", "r2 waiting 0", "b waiting 0");
        Operations operations = tool();

        assertThat(operations.narrow("l", "test.retired")).isEqualTo(2);
        publish(waybill, retired.withId("r3"), event("c", "k"));

        awaitApplied("l", "a", "b", "c");
        assertThat(fate(waybill, "r2", "l").state()).isEqualTo(State.SKIPPED);
        assertThat(fate(waybill, "r3", "l").state()).isEqualTo(State.NOT_WANTED);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> operations.narrow("l", TYPE))
                .withMessageContaining("at least one");
    }

    @Test
    void aServedSubscriptionMustBePausedBeforeItIsRemoved() {
        Waybill waybill = start(failingWhile(broken, "l"), applying("other"), calling());
        publish(waybill, event("bad", "k"));
        awaitPending("bad failed 1");
        Operations operations = tool();

        assertThatIllegalStateException()
                .isThrownBy(() -> operations.remove("l"))
                .withMessageContaining("pause it first");
        for (String name : List.of("l", "x")) {
            operations.pause(name);
            operations.remove(name);
        }
        publish(waybill, event("later", "j"));

        awaitOnceInOrder("other", 2);
        assertThat(pending()).isEmpty();
        assertThat(applied("l")).isEmpty();
        assertThat(waybill.health().healthy()).isTrue();
        assertThat(operations.actions(Long.MAX_VALUE, 1).get(0).action()).isEqualTo("remove");
    }

    @Test
    void aReplayRepeatsNoEffectAndDeliversWhatWasNeverHad() {
        publish(start(node()), event("before-its-start", "j"));
        Waybill waybill = start(
                failingWhile(broken, "l").startFrom(StartFrom.now()), calling().startFrom(StartFrom.now()));
        publish(waybill, event("done", "k"), event("bad-skipped", "k"), event("bad", "k"), event("behind", "k"));
        Operations operations = tool();
        operations.skip(awaitFailed(waybill, "l"), "booked by hand");
        awaitPending("bad failed 1", "behind waiting 0");
        awaitRest();
        broken.set(false);

        assertThat(operations.replay(Replay.from("l", 1).dryRun())).isEqualTo(5);
        assertThat(operations.replay(Replay.from("l", 1))).isEqualTo(5);
        operations.replay(Replay.from("x", 1));

        awaitApplied("l", "done", "before-its-start");
        awaitRest();
        assertThat(pending()).containsExactly("bad failed 1", "behind waiting 0");
        assertThat(called()).containsExactly("done", "bad-skipped", "bad", "behind", "before-its-start");
        operations.retry(Failures.all());
        awaitApplied("l", "done", "before-its-start", "bad", "behind");
    }

    @Test
    void aRebuildFromATimeAppliesEverythingSinceAgainInOrder() {
        Waybill waybill = start(failingWhile(broken, "l"), calling());
        publish(waybill, event("a", "k"), event("b", "k"));
        awaitCount("l", 2);
        Instant since = Instant.now();
        publish(waybill, event("c", "k"), event("bad", "k"), event("d", "k"));
        awaitPending("bad failed 1", "d waiting 0");
        Wait.until(() -> calls.size() == 5);
        awaitRest();
        broken.set(false);
        Operations operations = tool();

        assertThat(operations.replay(Replay.from("l", since).rebuild())).isEqualTo(3);
        assertThatIllegalStateException()
                .isThrownBy(() -> operations.replay(Replay.from("x", 5).rebuild()))
                .withMessageContaining("Pause it");
        operations.pause("x");
        operations.replay(Replay.from("x", 5).rebuild());
        operations.resume("x");

        awaitApplied("l", "a", "b", "c", "c", "bad", "d");
        Wait.until(() -> calls.size() == 6);
        assertThat(calls.get(5).idempotencyKey()).isEqualTo(calls.get(4).idempotencyKey());
    }

    @Test
    void aRebuildCountsWhatAnUnfinishedReplayHasStillToPass() {
        Waybill waybill = start(failingWhile(broken, "l"));
        publish(waybill, event("a", "k"), event("b", "k"), event("c", "k"));
        awaitCount("l", 3);
        awaitRest();
        Operations operations = tool();
        operations.pause("l");
        operations.replay(Replay.from("l", 1));

        assertThat(operations.replay(Replay.from("l", 2).dryRun())).isZero();
        assertThat(operations.replay(Replay.from("l", 2).rebuild().dryRun())).isEqualTo(2);
        assertThat(operations.replay(Replay.from("l", 2).rebuild())).isEqualTo(2);
        operations.resume("l");

        awaitApplied("l", "a", "b", "c", "b", "c");
    }

    @Test
    void narrowingIsRefusedWhileItWouldLoseEventsThatAreStillWanted() {
        backlog(Listener.named("l").on("test.*", byte[].class, (event, tx) -> {}), events(3, 1));
        backlog(applying("l"), List.of());
        Operations operations = tool();

        assertThatIllegalStateException()
                .isThrownBy(() -> operations.narrow("l", "test.*"))
                .withMessageContaining("catch up");

        start(applying("l"));
        awaitOnceInOrder("l", 3);
        assertThat(operations.narrow("l", "test.*")).isZero();
    }

    private Operations tool() {
        return start(node().validateOnly().publishOnly()).operations();
    }
}
