package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which events a webhook goes on identifying as the first release did. */
class BareIdTest extends ExternalContract {

    @Test
    void noneInANewSubscription() {
        backlog(calling(), List.of(event("before")));

        publish(start(calling()), event("after"));

        awaitDone(2);
        assertThat(bare()).isEmpty();
    }

    @Test
    void thoseSoFarIfTheReleasedNodesHaveStopped() {
        backlogOfTheRelease("- INTERVAL '1' SECOND");

        publish(start(calling()), event("after"));
        awaitDone(2);
        // This one finds the subscription served, and must not take that for a released node.
        publish(start(calling()), event("later"));

        awaitDone(3);
        assertThat(bare()).containsExactly("before");
    }

    @Test
    void thoseOfADayMoreIfAReleasedNodeMayStillSendThem() {
        backlogOfTheRelease("+ INTERVAL '1' HOUR");
        Waybill waybill = start(calling());
        publish(waybill, event("during", "k"));
        awaitDone(2);

        db.execute("UPDATE waybill_subscription SET bare_ids_until = bare_ids_until - INTERVAL '24' HOUR");
        publish(waybill, event("a-day-later"));

        awaitDone(3);
        assertThat(bare()).containsExactly("before", "during");
    }

    /** Leaves an event in the log, and the subscription as migration 2 leaves one that is served until then. */
    private void backlogOfTheRelease(String fromNow) {
        backlog(calling(), List.of(event("before", "k")));
        try (Waybill sequencer = node().start()) {
            Wait.until(() -> db.number("SELECT count(*) FROM waybill_log") == 1);
        }
        db.execute("UPDATE waybill_subscription SET attended_until = " + engine.sql.now() + fromNow);
    }

    private List<String> bare() {
        return calls.stream()
                .filter(ExternalEvent::keepsBareId)
                .map(ExternalEvent::id)
                .toList();
    }
}
