package dev.waybill.crashtest.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.crashtest.Plan;
import dev.waybill.crashtest.workload.Mix;
import java.util.List;
import org.junit.jupiter.api.Test;

class FaultScheduleTest {

    private static final Plan.Faults ALL = new Plan.Faults(List.of(Fault.values()), List.of(), 1, 1);

    @Test
    void aSeedFixesTheSchedule() {
        assertThat(schedule(1, 5, ALL)).isEqualTo(schedule(1, 5, ALL)).isNotEqualTo(schedule(2, 5, ALL));
    }

    @Test
    void evenAShortRunHasEveryKindThatApplies() {
        assertThat(schedule(3, 5, ALL)).map(Schedule.Due::fault).contains(Fault.values());
    }

    @Test
    void cheapAndCostlyFaultsHaveTheirOwnPace() {
        Plan.Faults paced = new Plan.Faults(List.of(Fault.CUT_COMMIT, Fault.KILL), List.of(), 2, 0.5);

        List<Schedule.Due> schedule = schedule(4, 3000, paced);

        assertThat(schedule).filteredOn(due -> due.fault() == Fault.CUT_COMMIT).hasSizeBetween(5800, 6200);
        assertThat(schedule).filteredOn(due -> due.fault() == Fault.KILL).hasSizeBetween(42, 58);
    }

    private static List<Schedule.Due> schedule(long seed, int seconds, Plan.Faults faults) {
        Plan.Until never = new Plan.Until(0, 0);
        return Schedule.of(new Plan(
                Plan.Database.POSTGRES,
                null,
                false,
                false,
                false,
                true,
                3,
                seconds,
                seed,
                100,
                Mix.USUAL,
                0,
                faults,
                never));
    }
}
