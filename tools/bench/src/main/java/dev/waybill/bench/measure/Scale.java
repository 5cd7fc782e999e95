package dev.waybill.bench.measure;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.work.Job;
import dev.waybill.bench.work.Payment.Shape;
import java.util.List;

/** A grouped drain with ten times as much of one thing: what that costs in time and in heap. */
public final class Scale {

    public static final String BASELINE = "baseline";

    private Scale() {}

    public static Measure measure() {
        Shape usual = Shape.USUAL;
        return new Measure(
                "scale",
                Rounds.WHEN_NAMED,
                List.of(
                        drain(BASELINE, Job.USUAL, 1),
                        drain("10x backlog", Job.USUAL, 10),
                        drain("10x payload", Job.USUAL.withShape(usual.keys(), 10 * usual.bytes()), 1),
                        drain("10x keys", Job.USUAL.withShape(10 * usual.keys(), usual.bytes()), 1),
                        drain("10x subscriptions", new Job(usual, false, 10), 1)));
    }

    private static Trial drain(String name, Job job, int times) {
        return Trial.of(
                name, Entrant.WAYBILL_GROUPED, (race, size) -> race.drainAndWeigh(job, times * (size.backlog() / 2)));
    }
}
