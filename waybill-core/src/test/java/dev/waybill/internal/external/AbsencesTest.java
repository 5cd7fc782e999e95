package dev.waybill.internal.external;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.store.PresenceStore.Holder;
import dev.waybill.internal.store.PresenceStore.Sighting;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AbsencesTest {

    private static final Duration LEASE = Duration.ofSeconds(15);
    private static final Holder SELF = new Holder(1, -7);
    private static final Holder OTHER = new Holder(2, -7);
    private static final Holder FROM_BEFORE_A_RESTART = new Holder(2, 6);

    @Test
    void aHolderIsDeadOnceItsLockHasStayedFreeForTheGrace() {
        Absences absences = new Absences(SELF, true, LEASE, 0);

        assertThat(look(absences, OTHER, false, 100)).isEmpty();
        assertThat(look(absences, OTHER, false, 849)).isEmpty();
        assertThat(look(absences, OTHER, false, 850)).containsExactly(OTHER);
    }

    @Test
    void comingBackStartsTheGraceAnew() {
        Absences absences = new Absences(SELF, true, LEASE, 0);
        look(absences, OTHER, false, 0);
        look(absences, OTHER, true, 400);

        assertThat(look(absences, OTHER, false, 800)).isEmpty();
    }

    @Test
    void aLongerLeaseGivesALongerGrace() {
        Absences absences = new Absences(SELF, true, Duration.ofMinutes(1), 0);
        look(absences, OTHER, false, 0);

        assertThat(look(absences, OTHER, false, 2999)).isEmpty();
        assertThat(look(absences, OTHER, false, 3000)).containsExactly(OTHER);
    }

    @Test
    void aNewNodeDoesNotJudgeThoseFromBeforeARestart() {
        assertThat(afterLongAbsence(new Absences(SELF, true, LEASE, 0), FROM_BEFORE_A_RESTART, 0))
                .isEmpty();
    }

    @Test
    void aNodeThatLostItsOwnSessionJudgesOnlyThoseItHasSeenSinceUntilALeaseHasPassed() {
        assertThat(afterLongAbsence(new Absences(SELF, false, LEASE, 0), OTHER, 0))
                .isEmpty();
        assertThat(afterLongAbsence(new Absences(SELF, false, LEASE, 0), OTHER, 15_000))
                .containsExactly(OTHER);

        Absences witness = new Absences(SELF, false, LEASE, 0);
        look(witness, OTHER, true, 0);
        assertThat(afterLongAbsence(witness, OTHER, 200)).containsExactly(OTHER);
    }

    @Test
    void aNodeNeverJudgesItself() {
        assertThat(afterLongAbsence(new Absences(SELF, true, LEASE, 0), SELF, 0))
                .isEmpty();
    }

    private static List<Holder> afterLongAbsence(Absences absences, Holder holder, long fromMillis) {
        look(absences, holder, false, fromMillis);
        return look(absences, holder, false, fromMillis + 10_000);
    }

    private static List<Holder> look(Absences absences, Holder holder, boolean present, long millis) {
        return absences.dead(
                List.of(new Sighting(Holder.of(holder.column()), present)),
                Duration.ofMillis(millis).toNanos());
    }
}
