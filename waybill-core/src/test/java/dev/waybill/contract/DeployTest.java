package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Retry;
import dev.waybill.SetupException;
import dev.waybill.StartFrom;
import dev.waybill.Waybill;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Listeners that are added, renamed or given new types while the system runs. */
@Tag("slow")
class DeployTest extends Contract {

    private static final String NEW_TYPE = "test.new.type";

    @Test
    void lateListenersMustSayWhereToStartAndThenMissNothing() {
        publish(start(node().publishOnly()), event("early", "k"));

        assertThatThrownBy(() ->
                        start(applying("a"), applying("b"), applying("decided").startFrom(StartFrom.now())))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll("a and b", "startFrom", "StartFrom.beginning()");
        assertThat(db.number("SELECT count(*) FROM waybill_subscription")).isZero();

        start(applying("a").startFrom(StartFrom.beginning()), applying("b").startFrom(StartFrom.beginning()));
        awaitApplied("a", "early");
        awaitApplied("b", "early");
    }

    @Test
    void eventsOfOtherTypesNeedNoDecision() {
        publish(start(node()), ofNewType("unwanted", "k"));
        publish(start(applying("l")), event("wanted", "k"));
        awaitApplied("l", "wanted");
    }

    @Test
    void aListenerCanStartFromNowOrFromATime() {
        Instant noon = Instant.parse("2020-06-01T12:00:00Z");
        publish(
                start(node()),
                event("morning", "k").withTime(noon.minusSeconds(1)),
                event("noon", "k").withTime(noon),
                event("backdated", "k").withTime(noon.minusSeconds(2)));

        Waybill waybill = start(
                applying("now").startFrom(StartFrom.now()), applying("time").startFrom(StartFrom.time(noon)));
        publish(waybill, event("new-but-backdated", "k").withTime(Instant.EPOCH));

        awaitApplied("now", "new-but-backdated");
        awaitApplied("time", "noon", "new-but-backdated");
    }

    @Test
    void aStartInTheFutureIsRefused() {
        assertThatThrownBy(() -> start(
                        applying("l").startFrom(StartFrom.time(Instant.now().plus(Duration.ofDays(1))))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("in the future");
    }

    @Test
    void startFromNowSkipsNothingOnLaterStarts() {
        Listener listener = applying("l").startFrom(StartFrom.now());
        backlog(listener, events(3, 1));
        start(listener);
        awaitApplied("l", "e0", "e1", "e2");
    }

    @Test
    void anOldNodeParksATypeThatItDoesNotKnowAtNoAttempt() {
        Retry once = Retry.attempts(1);
        Waybill old = start(applying("l").retry(once));
        Waybill updated = start(node().listener(withNewType()).publishOnly());
        publish(updated, event("a", "k"), ofNewType("b", "k"), event("c", "k"), event("free", "j"));

        awaitPending("b due 0", "c waiting 0");
        awaitCount("l", 2);
        assertThat(old.health().healthy()).isTrue();

        start(withNewType().retry(once));
        awaitOnceInOrder("l", 4);
    }

    @Test
    void oldAndNewNodesRunTogetherUnderLoad() throws Exception {
        Waybill old = start(applying("l").retry(Retry.attempts(1)).grouped());
        start(withNewType().retry(Retry.attempts(1)), applying("added"));

        for (int i = 0; i < 300; i++) {
            publish(old, i % 3 == 0 ? ofNewType("e" + i, "k" + i % 7) : event("e" + i, "k" + i % 7));
        }

        awaitCount("l", 300);
        awaitCount("added", 200);
        awaitOnceInOrder("l", 300);
    }

    @Test
    void anAddedTypeNeedsADecisionAndCanBringItsHistory() {
        Waybill old = start(applying("l", (event, tx) -> {
            if (event.id().equals("bad")) {
                throw new PermanentFailure("broken");
            }
        }));
        publish(
                old,
                ofNewType("n1", "k"),
                ofNewType("n2", "k"),
                event("a", "k"),
                ofNewType("n3", "j"),
                event("bad", "j"),
                ofNewType("n4", "j"));
        awaitPending("bad failed 1");
        awaitRest();
        old.close();

        assertThatThrownBy(() -> start(withNewType())).isInstanceOf(SetupException.class);
        Waybill updated = start(withNewType().startFrom(StartFrom.beginning()));
        awaitApplied("l", "a", "n1", "n2");

        updated.operations().retry(awaitFailed(updated, "l"));
        awaitApplied("l", "a", "n1", "n2", "bad", "n3", "n4");
    }

    @Test
    void anAddedTypeFromNowLeavesOutItsPartOfTheBacklog() {
        backlog(applying("l"), List.of(event("a", "k"), ofNewType("earlier", "k")));

        publish(start(withNewType().startFrom(StartFrom.now())), ofNewType("later", "k"));

        awaitApplied("l", "a", "later");
    }

    @Test
    void aRenameMidDeployLosesNothingAndRepeatsNothing() throws Exception {
        Waybill old = start(applying("old", (event, tx) -> apply("either", event, tx)));
        Future<?> publishing = inBackground(() -> {
            publish(old, events(300, 10).toArray());
            return true;
        });
        awaitCount("either", 20);

        start(applying("new", (event, tx) -> apply("either", event, tx)).formerly("old"));
        start(applying("old", (event, tx) -> apply("either", event, tx)));
        publishing.get();

        awaitOnceInOrder("either", 300);
        assertThat(db.rows("SELECT name FROM waybill_subscription")).containsExactly("new");
    }

    @Test
    void aRenameCannotMergeTwoSubscriptionsAndAnOldNameCannotBeReused() {
        start(applying("a"), applying("b"), applying("renamed").formerly("c"));

        assertThatThrownBy(() -> start(applying("b").formerly("a")))
                .hasMessageContaining("each have their own progress");
        assertThatThrownBy(() -> start(applying("renamed"), applying("c")))
                .hasMessageContaining("are one subscription");
    }

    @Test
    void lanesCanBeAddedWhileEventsFlowAndWait() throws Exception {
        Listener flaky = applying("l", (event, tx) -> {
            if (event.version() % 10 == 0 && event.attempt() == 1) {
                throw new IllegalStateException("once");
            }
        });
        Waybill old = start(flaky.lanes(1));
        Future<?> publishing = inBackground(() -> {
            publish(old, events(600, 30).toArray());
            return true;
        });
        awaitCount("l", 50);

        node().listener(flaky.lanes(7)).publishOnly().start().close();
        publishing.get();

        awaitCount("l", 600);
        awaitOnceInOrder("l", 600);
        assertThat(db.number("SELECT count(*) FROM waybill_cursor WHERE NOT split_off"))
                .isEqualTo(7);
        assertThat(db.number("SELECT sum(last_bucket - first_bucket + 1) FROM waybill_cursor"))
                .isEqualTo(1024);
    }

    @Test
    void tenNodesStartAtOnceOnAnEmptyDatabase() throws Exception {
        var nodes = inParallel(10, number -> start(node(db.pool(5)).listener(applying("l"))));

        publish(nodes.get(3), event("e"));
        awaitOnceInOrder("l", 1);
        assertThat(db.number("SELECT count(*) FROM waybill_subscription")).isEqualTo(1);
    }

    private static NewEvent ofNewType(String id, String key) {
        return NewEvent.json(NEW_TYPE, "{}").withId(id).withKey(key);
    }

    private static Listener withNewType() {
        return applying("l").on(NEW_TYPE, byte[].class, (event, tx) -> apply("l", event, tx));
    }
}
