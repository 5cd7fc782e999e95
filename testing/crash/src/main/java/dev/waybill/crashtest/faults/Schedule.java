package dev.waybill.crashtest.faults;

import dev.waybill.crashtest.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** When each fault is due. It depends only on the plan, and has every kind that applies at least once. */
final class Schedule {

    /** @param seed chooses its victim and its details */
    record Due(long atMillis, Fault fault, long seed) {}

    private Schedule() {}

    static List<Due> of(Plan plan) {
        Random random = new Random(plan.seed());
        List<Due> schedule = new ArrayList<>();
        if (plan.seconds() == 0) {
            return schedule;
        }
        for (Fault fault : plan.faults().kinds()) {
            int every = fault.everyMillis(plan.faults());
            long lasts = fault.outlastsLeases() ? plan.longerThanAnyLease().toMillis() : 0;
            long end = Math.max(1000, plan.seconds() * 1000L - lasts);
            for (long at = random.nextLong(Math.min(end, every)); at < end; at += every / 2 + random.nextInt(every)) {
                schedule.add(new Due(at, fault, random.nextLong()));
            }
        }
        schedule.sort(Comparator.comparingLong(Due::atMillis));
        return schedule;
    }
}
