package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ReschedulingTest extends OnEachDatabase {

    @Test
    void aSkipReachesTheNewTimeAndNotTheOld() {
        start(builder()
                .listener(
                        "dunning",
                        Noted.class,
                        (event, tx) -> apply(tx, event.payload().text())));
        publish(note("a", "moved", 10), note("b", "first", 10), note("b", "replaced", 30));
        kit.waybill().inTransaction(tx -> tx.reschedule("a", Instant.now().plus(Duration.ofDays(20))));

        kit.skipAhead(Duration.ofDays(19));
        assertThat(effects()).isEmpty();
        kit.skipAhead(Duration.ofDays(2));
        assertThat(effects()).containsExactly("moved");
        kit.skipAhead(Duration.ofDays(10));
        assertThat(effects()).containsExactly("moved", "replaced");
    }

    private static NewEvent note(String id, String text, int days) {
        return NewEvent.of(new Noted(text)).withId(id).scheduledAfter(Duration.ofDays(days));
    }
}
