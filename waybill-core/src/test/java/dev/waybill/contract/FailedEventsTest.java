package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Choosing among FAILED events. Listeners a and b each fail on x1, x2 and y1, with three events waiting. */
@Tag("slow")
class FailedEventsTest extends Contract {

    private static final String NO_ACCOUNT = "dev.waybill.PermanentFailure: No account # for # (#)";

    private final AtomicBoolean broken = new AtomicBoolean(true);
    private Operations operations;

    @BeforeEach
    void failSome() {
        Waybill waybill = start(failing("a"), failing("b"));
        operations = waybill.operations();
        publish(
                waybill,
                event("x1", "k1"),
                event("x2"),
                NewEvent.json("test.other", "{}").withId("y1").withKey("k2"),
                event("w1", "k1"),
                event("w2", "k1"),
                event("w3", "k2"));
        awaitRest();
    }

    @Test
    void groupsIgnoreWhatDiffersBetweenEventsAndCountWhatWaits() {
        assertThat(operations.failureGroups(Failures.all()))
                .extracting(group ->
                        group.subscription() + " " + group.count() + " " + group.waitingBehind() + " " + group.error())
                .containsExactly(
                        "a 2 2 " + NO_ACCOUNT,
                        "b 2 2 " + NO_ACCOUNT,
                        "a 1 1 dev.waybill.PermanentFailure: #% closed",
                        "b 1 1 dev.waybill.PermanentFailure: #% closed");
    }

    @Test
    void eachFilterNarrowsTheSelection() {
        Instant second = operations.failed(Failures.of("a").withId("x2")).get(0).failedAt();

        assertThat(ids(Failures.all().withId("x2"))).containsExactly("a x2", "b x2");
        assertThat(ids(Failures.of("b").ofType("*.other"))).containsExactly("b y1");
        assertThat(ids(Failures.of("a").inGroup(NO_ACCOUNT))).containsExactly("a x1", "a x2");
        assertThat(ids(Failures.of("a").errorContains("0% c"))).containsExactly("a y1");
        assertThat(ids(Failures.all().errorContains("N_ account"))).isEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Failures.all().errorContains(" "))
                .withMessageContaining("every FAILED event");
        assertThat(ids(Failures.all().failedSince(second).failedBefore(second.plusNanos(1000))))
                .contains("a x2");
        assertThat(ids(Failures.all().failedBefore(second))).doesNotContain("a x2");
        assertThat(ids(Failures.all().failedSince(Instant.now().plusSeconds(60))))
                .isEmpty();
    }

    @Test
    void pagesJoinUp() {
        List<String> seen = new ArrayList<>();
        List<FailedEvent> page = operations.failed(Failures.all().limit(1));
        while (!page.isEmpty()) {
            seen.add(page.get(0).subscription() + " " + page.get(0).event().id());
            page = operations.failed(Failures.all().limit(1).after(page.get(0)));
        }
        assertThat(seen).containsExactly("a x1", "b x1", "a x2", "b x2", "a y1", "b y1");
    }

    @Test
    void aDryRunCountsAndChangesNothing() {
        assertThat(operations.retry(Failures.all().dryRun())).isEqualTo(6);
        assertThat(operations.skip(Failures.of("a").limit(2).dryRun(), "why")).isEqualTo(2);

        assertThat(ids(Failures.all())).hasSize(6);
        assertThat(operations.actions(Long.MAX_VALUE, 10)).isEmpty();
    }

    @Test
    void retriesAndSkipsKeepToTheirSelectionAndAreRecorded() {
        broken.set(false);

        assertThat(operations.as("ada").retry(Failures.of("a").limit(1))).isEqualTo(1);
        assertThat(operations.as("bob").skip(Failures.of("b").inGroup(NO_ACCOUNT), "a test order"))
                .isEqualTo(2);

        awaitApplied("a", "x1", "w1", "w2");
        awaitApplied("b", "w1", "w2");
        assertThat(ids(Failures.all())).containsExactly("a x2", "a y1", "b y1");
        List<Operations.Action> actions = operations.actions(Long.MAX_VALUE, 10);
        assertThat(actions)
                .extracting(action -> String.join(
                        "|", action.actor(), action.action(), action.subscription(), action.detail(), action.reason()))
                .containsExactly(
                        "bob|skip|b|2 events from position 1 to 2, with the error \"" + NO_ACCOUNT + "\"|a test order",
                        "ada|retry|a|the event \"x1\" at position 1, with the error \"" + NO_ACCOUNT + "\"|");
        assertThat(operations.actions(actions.get(0).id(), 10)).containsExactly(actions.get(1));
    }

    @Test
    void aMisspeltSubscriptionIsNotMistakenForAHealthyOne() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> operations.retry(Failures.of("A")))
                .withMessageContainingAll("no subscription named \"A\"", "[a, b]");
    }

    @Test
    void thousandsAreRetriedAndSkippedAtOnce() {
        int half = bulk(40_000);
        operations.pause("a");
        operations.remove("a");
        operations.pause("b");
        Waybill publisher = start(node());
        publisher.inTransaction(tx -> tx.publishAll(events(2 * half, 2 * half)));
        Wait.until(() -> operations.status().head() == 2L * half + 6);
        // Failing them one by one would only make the test slow.
        db.execute("""
                INSERT INTO waybill_pending (position, subscription_id, bucket, type, order_key, state, attempts, error, failed_at)
                SELECT l.position, s.id, l.bucket, l.type, l.key, 'failed', 3, 'planted', now()
                FROM waybill_log l, waybill_subscription s WHERE l.position > 6""");
        db.execute("UPDATE waybill_cursor SET position = ?", 2 * half + 6);
        Failures planted = Failures.all().inGroup("planted");

        assertThat(operations.skip(planted.limit(half), "too old")).isEqualTo(half);
        assertThat(operations.retry(planted)).isEqualTo(half);

        assertThat(operations.status().subscriptions().get(0).retrying()).isEqualTo(half);
        assertThat(db.number("SELECT count(*) FROM waybill_dropped")).isEqualTo(half);
    }

    private List<String> ids(Failures selection) {
        return operations.failed(selection).stream()
                .map(failed -> failed.subscription() + " " + failed.event().id())
                .toList();
    }

    private Listener failing(String name) {
        return Listener.named(name).on("test.*", byte[].class, (event, tx) -> {
            if (broken.get() && event.id().startsWith("x")) {
                throw new PermanentFailure(
                        "No account " + event.version() + " for \"" + event.id() + "\" (" + UUID.randomUUID() + ")");
            }
            if (broken.get() && event.id().startsWith("y")) {
                throw new PermanentFailure("100% closed");
            }
            apply(name, event, tx);
        });
    }
}
