package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Operations;
import dev.waybill.StartFrom;
import dev.waybill.Waybill;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tables that were copied at different moments, or without their counters. */
@Tag("slow")
class InconsistentCopyTest extends Contract {

    @Test
    void aCursorPastTheHeadIsMovedBackAtTheStart() {
        try (Waybill old = start(applying("l"))) {
            publish(old, event("copied", "k"), event("lost-1", "k"), event("lost-2", "k"));
            awaitOnceInOrder("l", 3);
        }
        db.execute("DELETE FROM waybill_log WHERE position > 1");

        try (LogCapture log = new LogCapture()) {
            Waybill waybill = start(applying("l"));
            publish(waybill, event("new", "k"));

            awaitApplied("l", "copied", "lost-1", "lost-2", "new");
            assertThat(log.text())
                    .containsPattern("ERROR.*The subscription l .* position 3, .* ends at 1")
                    .doesNotContain("The sequence of");
            assertThat(waybill.operations().actions(Long.MAX_VALUE, 10))
                    .extracting(Operations.Action::action)
                    .containsExactly("rewind");
        }
    }

    @Test
    void thePollFindsItAndDeliversWhatWasSequencedMeanwhile() {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("before", "k"));
        awaitOnceInOrder("l", 1);
        db.execute("UPDATE waybill_cursor SET position = 100, stamp = stamp + 1");

        publish(waybill, event("meanwhile", "k"));

        Wait.until(() -> {
            engine.sql.askForSurvey(db);
            return applied("l").size() == 2;
        });
        awaitOnceInOrder("l", 2);
    }

    @Test
    void aPendingRowPastTheHeadHoldsNoNewEvent() {
        AtomicBoolean broken = new AtomicBoolean(true);
        try (Waybill old = start(failingWhile(broken, "l"))) {
            publish(old, event("bad-copied", "a"), event("bad-lost", "b"), event("behind", "b"));
            awaitPending("bad-copied failed 1", "bad-lost failed 1", "behind waiting 0");
        }
        db.execute("DELETE FROM waybill_log WHERE position > 1");
        db.execute("UPDATE waybill_cursor SET position = 1");

        publish(start(failingWhile(broken, "l")), event("new", "b"));

        awaitApplied("l", "new");
        assertThat(pending()).containsExactly("bad-copied failed 1");
    }

    @Test
    void aListenerThatBeganPastTheHeadGetsNewEvents() {
        try (Waybill old = start(node())) {
            publish(old, event("copied"), event("lost"));
        }
        start(applying("l").startFrom(StartFrom.now())).close();
        db.execute("DELETE FROM waybill_log WHERE position > 1");

        publish(start(applying("l")), event("new"));

        awaitApplied("l", "new");
    }

    /** The outbox was copied before the event left it, and the claims before it was paid. */
    @Test
    void anExternalListenerDoubtsWhatItMayHaveSent() {
        List<String> paid = new CopyOnWriteArrayList<>();
        ExternalListener payout =
                ExternalListener.named("payout").parkWhenUnsure().on(TYPE, byte[].class, event -> paid.add(event.id()));
        backlog(payout, List.of(event("paid", "k")));
        db.execute("UPDATE waybill_cursor SET position = 1");

        assertThat(awaitFailed(start(payout), "payout").error()).contains("unknown");
        assertThat(paid).isEmpty();
    }

    @Test
    void aNewListenerDoesNotInheritTheClaimsOfARemovedOne() {
        try (Waybill old = start(applying("kept"), applying("gone"))) {
            publish(old, event("e", "k"));
            awaitRest();
        }
        db.execute("UPDATE waybill_subscription SET attended_until = NULL");
        Operations.open(db.pool(1)).remove("gone");
        restartCounter("waybill_subscription", "id");

        start(applying("kept"), applying("new").startFrom(StartFrom.beginning()));

        awaitApplied("new", "e");
    }

    @Test
    void newEventsDoNotWaitBelowTheLowWaterMark() {
        start(applying("l")).close();
        db.execute("UPDATE waybill_sequencer SET low_water = 1000, next_low_water = 1200");
        restartCounter("waybill_outbox", "seq");
        Waybill waybill = start(applying("l"));
        Wait.until(() -> db.number("SELECT count(attended_until) FROM waybill_subscription") == 1);
        long began = System.nanoTime();

        publish(waybill, event("first", "k"));
        awaitApplied("l", "first");

        assertThat(System.nanoTime() - began).as("sooner than the sweep").isLessThan(40_000_000_000L);
    }

    private void restartCounter(String table, String column) {
        db.execute("ALTER TABLE " + table
                + (engine == Engine.POSTGRESQL ? " ALTER COLUMN " + column + " RESTART" : " AUTO_INCREMENT = 1"));
    }
}
