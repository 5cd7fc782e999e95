package dev.waybill.bench.measure;

import static dev.waybill.bench.contenders.Entrant.MODULITH_JPA;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_DEFAULT;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_JPA;

import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.work.Job;
import java.util.List;

/** Closer to how applications use it: with a listener that waits, with many listeners, and in Spring with JPA. */
public final class Deployed {

    public static final String ONE_LISTENER = "1 listener";
    public static final String MANY_LISTENERS = "200 listeners";

    private Deployed() {}

    /** If brief, none of them runs unless it is named. Those that mostly wait vary little, and so run once. */
    public static List<Measure> measures(boolean brief) {
        Trial.Heat sustained = (race, size) -> race.sustained(Job.USUAL, size.events());
        return List.of(
                new Measure("slow-listener", Rounds.ONCE.unless(brief), List.of(slowListener(1), slowListener(4))),
                new Measure(
                        "quiet",
                        Rounds.ONCE.unless(brief),
                        List.of(quiet(ONE_LISTENER, 0), quiet(MANY_LISTENERS, 199))),
                new Measure(
                        "jpa",
                        Rounds.EACH.unless(brief),
                        List.of(Trial.of(WAYBILL_JPA, sustained), Trial.of(MODULITH_JPA, sustained))));
    }

    private static Trial slowListener(int nodes) {
        return Trial.of(
                Trial.name(WAYBILL_DEFAULT, nodes),
                WAYBILL_DEFAULT,
                nodes,
                (race, size) -> race.slowListener(size.watch().dividedBy(3)));
    }

    private static Trial quiet(String name, int bystanders) {
        Job job = Job.USUAL.withBystanders(bystanders);
        return Trial.of(name, WAYBILL_DEFAULT, (race, size) -> race.quiet(job, size.watch()));
    }
}
