package dev.waybill.crashtest.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.crashtest.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;

class FaultScheduleTest {

    @Test
    void aSeedFixesTheSchedule() {
        assertThat(schedule(1, Plan.Transport.KAFKA))
                .isEqualTo(schedule(1, Plan.Transport.KAFKA))
                .isNotEqualTo(schedule(2, Plan.Transport.KAFKA));
    }

    @Test
    void evenAShortRunHasEveryKindThatApplies() {
        assertThat(schedule(3, Plan.Transport.KAFKA)).map(Schedule.Due::fault).contains(Fault.values());
        assertThat(schedule(3, null))
                .map(Schedule.Due::fault)
                .contains(Fault.FREEZE)
                .noneMatch(Fault::needsBroker);
    }

    private static List<Schedule.Due> schedule(long seed, Plan.Transport broker) {
        return Schedule.of(new Plan(Plan.Database.POSTGRES, broker, false, 3, 5, seed, 100, 0, List.of()));
    }
}
