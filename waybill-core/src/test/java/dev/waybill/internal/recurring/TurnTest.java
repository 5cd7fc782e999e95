package dev.waybill.internal.recurring;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.Schedule.CatchUp;
import dev.waybill.internal.store.RecurringStore.Progress;
import dev.waybill.internal.store.RecurringStore.Row;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Where a change of times meets what has been published or skipped. All times are in January 2026. */
class TurnTest {

    @Test
    void anOccurrenceThatMovesOntoOneThatIsPublishedGetsAnIdOfItsOwn() {
        Turn turn = change("0 0 6,12 * * *", "0 0 0,6 * * *", CatchUp.ALL, "07T06:00", "07T12:00", null, "07T09:00");

        assertThat(turn.events).extracting(NewEvent::id).containsExactly("n@2026-01-07T06:00:01Z");
        assertThat(turn.progress().next()).isEqualTo(at("08T00:00"));
    }

    @Test
    void anEarlierSkipDoesNotReachAnOccurrenceThatMovesIntoThePast() {
        Turn turn = change("0 0 2 28 * *", "0 0 2 5 * *", CatchUp.ALL, null, "28T02:00", "10T00:00", "15T00:00");

        assertThat(turn.events).extracting(NewEvent::time).containsExactly(at("05T02:00"));
    }

    @Test
    void aNightThatWasGivenUpDoesNotComeAgainAtItsNewTime() {
        Turn turn = change("0 0 2 * * *", "0 0 3 * * *", CatchUp.ALL, null, "07T02:00", "07T02:20", "07T02:30");

        assertThat(turn.events).isEmpty();
        assertThat(turn.progress().next()).isEqualTo(at("08T03:00"));
    }

    @Test
    void withoutCatchUpAnOccurrenceThatMovesIntoThePastIsSkippedOnRecord() {
        Turn turn = change("0 0 2 28 * *", "0 0 2 5 * *", CatchUp.NONE, null, "28T02:00", null, "15T00:00");

        assertThat(turn.events).isEmpty();
        assertThat(turn.notes).extracting(Turn.Note::action).containsExactly("change schedule", "skip occurrences");
    }

    private static Turn change(
            String from, String to, CatchUp catchUp, String last, String next, String skipUntil, String now) {
        Progress progress = new Progress(at(next), UTC, at(last));
        Row row = new Row(
                "n", schedule(from, catchUp).definition(), progress, false, at(skipUntil), null, at(now), at(now));
        return new Turn(schedule(to, catchUp), row);
    }

    private static Recurrence schedule(String cron, CatchUp catchUp) {
        return new Recurrence("n", new Timetable(cron, UTC), "t", null, catchUp);
    }

    private static Instant at(String time) {
        return time == null ? null : Instant.parse("2026-01-" + time + ":00Z");
    }
}
