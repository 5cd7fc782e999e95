package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.Failures;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.StartFrom;
import dev.waybill.Status;
import dev.waybill.Subscriber;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class PruningTest extends Contract {

    private final AtomicBoolean broken = new AtomicBoolean(true);

    @Test
    void byDefaultAWeekIsKeptOfBoth() {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("old", "k"), event("recent", "k"));
        awaitOnceInOrder("l", 2);
        age("old", 7 * 24 + 1);
        age("recent", 7 * 24 - 1);

        assertThat(waybill.operations().prune()).isEqualTo(3);

        assertThat(db.rows("SELECT event_id FROM waybill_log")).containsExactly("recent");
        assertThat(db.rows("SELECT DISTINCT event_id FROM waybill_claim")).containsExactly("recent");
        assertThat(waybill.operations().trace("old").events()).isEmpty();
        assertThat(waybill.operations().trace("old").prunedUntil())
                .isBefore(Instant.now().minus(Duration.ofDays(7)));
    }

    @Test
    void itRunsByItselfAndPositionsAreNotReused() {
        int count = 2500;
        Waybill waybill = start(forgetful(applying("l").grouped()));
        waybill.inTransaction(tx -> tx.publishAll(events(count, 10)));
        awaitCount("l", count);
        Wait.until(() ->
                db.number("SELECT (SELECT count(*) FROM waybill_log) + (SELECT count(*) FROM waybill_claim)") == 0);

        publish(waybill, event("later", "k0"));
        awaitOnceInOrder("l", count + 1);
        assertThat(waybill.operations().status().head()).isEqualTo(count + 1);
    }

    @Test
    void aNodeWithDefaultsDoesNotChangeTheStoredRetention() {
        start(node().logRetention(Duration.ofDays(30)).claimRetention(Duration.ofDays(90)));
        Status status = start(node()).operations().status();
        assertThat(List.of(status.logRetention(), status.claimRetention()))
                .containsExactly(Duration.ofDays(30), Duration.ofDays(90));
    }

    @Test
    void aFailedEventAndItsQueueOutliveTheRestAndGoLater() {
        Waybill waybill = start(forgetful(failingWhile(broken, "l")));
        publish(waybill, event("a", "j"), event("bad", "k"), event("behind", "k"), event("b", "j"));
        awaitLog("bad", "behind");

        broken.set(false);
        waybill.operations().retry(Failures.all());

        awaitOnceInOrder("l", 4);
        awaitLog();
    }

    @Test
    void anUnattendedSubscriptionHoldsTheLogUntilItIsRemoved() {
        backlog(applying("forgotten"), List.of());
        Waybill waybill = start(applying("l"));
        Operations operations = waybill.operations();
        publish(waybill, event("e", "k"));
        awaitApplied("l", "e");
        engine.sql.askForSurvey(db);
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_cursor WHERE position = 1 AND NOT split_off") == 4);
        age("e", 8 * 24);

        assertThat(operations.prune()).isZero();
        assertThat(operations.status().subscriptions())
                .filteredOn(Status.Subscription::holdsPruningBack)
                .extracting(Status.Subscription::name)
                .containsExactly("forgotten");

        operations.remove("forgotten");
        assertThat(operations.prune()).isEqualTo(3);
    }

    @Test
    void aClaimOutlivesItsWindowWhileARetryOrAReplayCanStillMeetItsEvent() {
        Waybill waybill = start(node().claimRetention(Duration.ofSeconds(1)).listener(failingWhile(broken, "l")));
        String id = waybill.fromTransaction(
                tx -> tx.publish(NewEvent.json(TYPE, "{}").withKey("k")));
        publish(waybill, event("bad", "k"), event(id, "k"), event("other", "j"));
        awaitPending("bad failed 1", id + " waiting 0");
        awaitRest();
        age(id, 30 * 24);
        age("bad", 30 * 24);
        db.execute("UPDATE waybill_claim SET claimed_at = claimed_at - INTERVAL '1' DAY");

        waybill.operations().prune();
        assertThat(db.rows("SELECT position FROM waybill_log ORDER BY position"))
                .containsExactly("2", "3", "4");
        broken.set(false);
        waybill.operations().retry(Failures.all());
        waybill.operations().replay(Replay.from("l", 4));

        awaitPending();
        awaitRest();
        assertThat(applied("l")).containsExactlyInAnyOrder(id, "bad", "other");
    }

    @Test
    void aReplayPastWhatWasPrunedIsRefused() {
        Waybill waybill = start(forgetful(applying("l")));
        publish(waybill, event("e"));
        awaitOnceInOrder("l", 1);
        awaitLog();

        for (Replay replay :
                List.of(Replay.from("l", 1), Replay.from("l", Instant.EPOCH).dryRun())) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> waybill.operations().replay(replay))
                    .withMessageContainingAll("pruned through position 1", "from position 2");
        }
    }

    @Test
    void nothingNeededGoesWhileEventsAreParkedListenersAddedAndReplaysStarted() throws Exception {
        var flaky = applying("l", (event, tx) -> {
            if (event.version() % 7 == 0 && event.attempt() == 1) {
                throw new IllegalStateException("once");
            }
        });
        Waybill waybill = start(forgetful(flaky).pollInterval(Duration.ofMillis(20)));
        start(forgetful(flaky));
        List<NewEvent> events = events(1500, 10);
        CountDownLatch added = new CountDownLatch(1);
        Future<?> publishing = inBackground(() -> {
            publish(waybill, events.subList(0, 500).toArray());
            // However long its start takes, events are left for the late listener and for the replays.
            Wait.on(added);
            publish(waybill, events.subList(500, 1500).toArray());
            return true;
        });
        awaitCount("l", 100);
        start(forgetful(applying("late").startFrom(StartFrom.beginning())));
        added.countDown();
        long pruned = 0;
        while (!publishing.isDone()) {
            long removed = waybill.operations().prune();
            pruned += removed;
            if (removed == 0) {
                // Replaying without a break would keep pruning from ever getting its turn.
                continue;
            }
            try {
                waybill.operations()
                        .replay(Replay.from("l", 1 + db.number("SELECT pruned_through FROM waybill_installation")));
            } catch (IllegalArgumentException prunedMeanwhile) {
                assertThat(prunedMeanwhile).hasMessageContaining("pruned through");
            }
        }
        publishing.get();

        awaitOnceInOrder("l", 1500);
        assertThat(pruned).isPositive();
        assertThat(db.rows("""
                SELECT DISTINCT max(version), max(version) - min(version) + 1 - count(*) FROM effect
                WHERE listener = 'late' GROUP BY event_key""")).containsExactly("150 0");
    }

    @Test
    void aForgottenKeyStartsAgainAtOne() {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("a", "k"), event("b", "k"));

        assertThat(waybill.operations().forgetKey("k")).isTrue();
        assertThat(waybill.operations().forgetKey("k")).isFalse();
        publish(waybill, event("c", "k"));

        awaitApplied("l", "a", "b", "c");
        assertThat(db.rows("SELECT version FROM effect ORDER BY n")).containsExactly("1", "2", "1");
    }

    @Test
    void aScheduledIdStaysTakenPastTheClaimWindow() {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("e").scheduledAfter(Duration.ofDays(30)));
        age("e", 8 * 24);

        assertThat(waybill.operations().prune()).isZero();
        assertThat(db.rows("SELECT event_id FROM waybill_claim")).containsExactly("e");

        publish(waybill, event("e"), event("e"));
        awaitOnceInOrder("l", 1);
        assertThat(db.number("SELECT count(*) FROM waybill_scheduled")).isZero();
    }

    private WaybillBuilder forgetful(Subscriber<?> listener) {
        return node().logRetention(Duration.ZERO)
                .claimRetention(Duration.ofSeconds(1))
                .pollInterval(Duration.ofMillis(200))
                .listener(listener);
    }

    private void awaitLog(String... ids) {
        Wait.untilAsserted(() -> assertThat(db.rows("SELECT event_id FROM waybill_log ORDER BY position"))
                .containsExactly(ids));
    }

    private void age(String id, int hours) {
        String earlier = " - INTERVAL '" + hours + "' HOUR WHERE event_id = ?";
        db.execute("UPDATE waybill_log SET sequenced_at = sequenced_at" + earlier, id);
        db.execute("UPDATE waybill_claim SET claimed_at = claimed_at" + earlier, id);
    }
}
