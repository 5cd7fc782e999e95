package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Failures;
import dev.waybill.NewEvent;
import dev.waybill.Replay;
import dev.waybill.Retry;
import dev.waybill.StartFrom;
import dev.waybill.UnknownOutcome;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A key's order, when a replay or an added type brings events that are older than its pending ones. */
class ReplayOrderTest extends RelayContract {

    private final AtomicBoolean broken = new AtomicBoolean(true);

    @Test
    void aRelaySendsAFailedEventAgainInItsPlace() {
        Waybill waybill = relayWithAFailedEvent();

        waybill.operations().replay(Replay.from("r", 1));

        assertThat(sentAtRest()).containsExactly("e1", "e2");
        assertThat(pending()).containsExactly("bad failed 1", "e4 waiting 0");
        broker.confirmAll();
        waybill.operations().retry(Failures.all());
        assertThat(sentAtRest()).containsExactly("e1", "e2", "bad", "e4");
    }

    @Test
    void aRelaySendsARetryingEventAgainInItsPlace() {
        refuseBad(false);
        Waybill waybill = start(relay().retry(new Retry(5, Duration.ofHours(1), Duration.ofHours(1))));
        publish(waybill, event("e1", "k"), event("bad", "k"), event("e3", "k"));
        awaitPending("bad due 1", "e3 waiting 0");
        broker.confirmAll();

        waybill.operations().replay(Replay.from("r", 1));

        assertThat(sentAtRest()).containsExactly("e1", "e1", "bad", "e3");
    }

    @Test
    void aFailedEventBeforeTheReplaysStartStillHoldsItsKey() {
        Waybill waybill = relayWithAFailedEvent();
        broker.confirmAll();

        waybill.operations().replay(Replay.from("r", 4));

        assertThat(sentAtRest()).isEmpty();
        assertThat(pending()).containsExactly("bad failed 1", "e4 waiting 0");
        waybill.operations().retry(Failures.all());
        assertThat(sentAtRest()).containsExactly("bad", "e4");
    }

    @Test
    void aReplayDuringAReplaySendsEachEventOnce() {
        Waybill waybill = relayWithAFailedEvent();
        broker.confirmAll();
        waybill.operations().pause("r");

        for (int from : new int[] {4, 1, 3}) {
            waybill.operations().replay(Replay.from("r", from));
        }
        waybill.operations().resume("r");

        assertThat(sentAtRest()).containsExactly("e1", "e2", "bad", "e4");
    }

    @Test
    void theHistoryOfAnAddedTypeGoesBeforeAFailedEvent() {
        refuseBad(true);
        try (Waybill old = start(relay())) {
            publish(old, other("early"), event("bad", "k"), other("between"), event("behind", "k"));
            awaitPending("bad failed 1", "behind waiting 0");
        }
        broker.confirmAll();

        start(relay().types("other"));

        assertThat(sentAtRest()).containsExactly("early", "bad", "between", "behind");
    }

    @Test
    void aListenerGetsWhatItNeverHadBeforeAFailedEvent() {
        publish(start(node()), event("early", "k"));
        Waybill waybill = start(failingWhile(broken, "l").startFrom(StartFrom.now()));
        publish(waybill, event("bad", "k"), event("behind", "k"));
        awaitPending("bad failed 1", "behind waiting 0");

        waybill.operations().replay(Replay.from("l", 1));

        awaitApplied("l", "early");
        awaitPending("bad failed 1", "behind waiting 0");
        broken.set(false);
        waybill.operations().retry(Failures.all());
        awaitRest();
        assertThat(applied("l")).containsExactly("early", "bad", "behind");
    }

    @Test
    void aRetryCannotOvertakeAReplayThatHasNotReachedItsKey() {
        publish(start(node()), event("early", "k"));
        Waybill waybill = start(failingWhile(broken, "l").startFrom(StartFrom.now()));
        publish(waybill, event("bad", "k"), event("behind", "k"));
        awaitPending("bad failed 1", "behind waiting 0");
        broken.set(false);
        waybill.operations().pause("l");
        waybill.operations().retry(Failures.all());

        waybill.operations().replay(Replay.from("l", 1));
        waybill.operations().resume("l");

        awaitRest();
        assertThat(applied("l")).containsExactly("early", "bad", "behind");
    }

    @Test
    void aCallThatMayHaveBeenMadeKeepsItsPlaceAndIsNotRepeated() {
        List<String> called = new CopyOnWriteArrayList<>();
        publish(start(node()), event("early", "k"));
        Waybill waybill = start(ExternalListener.named("x")
                .parkWhenUnsure()
                .startFrom(StartFrom.now())
                .on(TYPE, byte[].class, event -> {
                    called.add(event.id());
                    if (event.id().equals("unsure")) {
                        throw new UnknownOutcome("no answer");
                    }
                }));
        publish(waybill, event("unsure", "k"), event("behind", "k"));
        awaitPending("unsure failed 1", "behind waiting 0");

        waybill.operations().replay(Replay.from("x", 1));

        awaitPending("early waiting 0", "unsure failed 1", "behind waiting 0");
        waybill.operations().skip(awaitFailed(waybill, "x"), "the bank has it");
        Wait.until(() -> called.size() == 3);
        assertThat(called).containsExactly("unsure", "early", "behind");
    }

    private Waybill relayWithAFailedEvent() {
        refuseBad(true);
        Waybill waybill = start(relay());
        publish(waybill, event("e1", "k"), event("e2", "k"), event("bad", "k"), event("e4", "k"));
        awaitPending("bad failed 1", "e4 waiting 0");
        broker.received.clear();
        return waybill;
    }

    private static NewEvent other(String id) {
        return NewEvent.json("other", "{}").withId(id).withKey("k");
    }
}
