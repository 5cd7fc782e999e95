package dev.waybill.contract;

import static dev.waybill.Intake.Outcome.DUPLICATE;
import static dev.waybill.Intake.Outcome.STALE;
import static dev.waybill.Intake.Outcome.STORED;
import static dev.waybill.contract.Messages.versioned;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Trace;
import dev.waybill.Waybill;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StaleTest extends Contract {

    private final Instant start = Instant.now().minusSeconds(3600);
    private Intake intake;
    private Operations operations;

    @BeforeEach
    void open() {
        Waybill waybill = start(node().inbox(Inbox.named("in").dropStale()).listener(applying("l")));
        intake = waybill.intake("in");
        operations = waybill.operations();
    }

    @Test
    void aDropIsTracedUntilItIsPrunedOrErased() {
        intake.accept(List.of(at("new", 5, 50), at("late", 3, 30), versioned("j2", "j", 2), versioned("j1", "j", 1)));
        assertThat(intake.accept(at("late", 3, 30))).isEqualTo(DUPLICATE);
        awaitRest();

        assertThat(operations.trace("late").events()).singleElement().satisfies(journey -> {
            assertThat(journey.event().key()).isEqualTo("k");
            assertThat(journey.event().type()).isEqualTo(TYPE);
            Trace.Fate fate = journey.fates().get(0);
            assertThat(fate.subscription() + " " + fate.state()).isEqualTo("in STALE");
            assertThat(fate.error()).contains("version is 3", "had version 5");
        });
        assertThat(operations.traceKey("k", Long.MAX_VALUE, 10).events())
                .extracting(journey -> journey.event().id())
                .containsExactly("new", "late");

        PersonalData.open(db.pool(2)).erase(Person.withKey("j"), PersonalData.Undelivered.LEAVE, "Asked.");
        operations.prune();
        assertThat(db.rows("SELECT event_id FROM waybill_stale")).containsExactly("late");
        db.execute("UPDATE waybill_stale SET dropped_at = dropped_at - INTERVAL '8' DAY");
        operations.prune();
        assertThat(operations.trace("late").events()).isEmpty();
    }

    @Test
    void aSenderThatWasRestoredIsFollowedAndItsLostHistoryDoesNotWin() {
        assertThat(intake.accept(List.of(at("9", 9, 9), at("10", 10, 10), at("8 again", 8, 100))))
                .containsOnly(STORED);

        assertThat(intake.accept(List.of(
                        at("11", 11, 11),
                        at("7", 7, 7),
                        at("7 again", 7, 99),
                        at("9 again", 9, 101),
                        at("12", 12, 12))))
                .containsExactly(STALE, STALE, STALE, STORED, STALE);
        assertThat(intake.accept(List.of(at("9 once more", 9, 200), at("10 again", 10, 102))))
                .containsExactly(STORED, STALE);
        assertThat(operations.trace("11").events().get(0).fates().get(0).error())
                .contains("before its sender's versions started again");
        awaitApplied("l", "9", "10", "8 again", "9 again", "9 once more");
    }

    @Test
    void aHigherVersionWinsThoughTheSendersClocksDisagree() {
        assertThat(intake.accept(List.of(at("2", 2, 20), at("3", 3, 10), at("1", 1, 15), at("2 again", 2, 20))))
                .containsExactly(STORED, STORED, STALE, STALE);
    }

    @Test
    void aVersionThatWasKeptWithoutItsTimeIsDatedByItsEvent() {
        intake.accept(at("5", 5, 50));
        db.execute("UPDATE waybill_accepted_version SET occurred_at = NULL, timed_version = NULL");
        assertThat(intake.accept(List.of(at("4", 4, 40), at("3 again", 3, 60)))).containsExactly(STALE, STORED);

        assertThat(intake.accept(versioned("9", "k", 9))).isEqualTo(STORED);
        awaitRest();
        assertThat(intake.accept(List.of(at("8", 8, 80), at("1 again", 1, 7200))))
                .containsExactly(STALE, STORED);
    }

    private IncomingMessage at(String id, long version, int second) {
        return Messages.of(id, "partitionkey", "k", "keyversion", "" + version, "time", "" + start.plusSeconds(second));
    }
}
