package dev.waybill.bench.single;

import dev.waybill.bench.measure.Measure;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.measure.Trial;
import java.util.List;

/** What has neither a floor nor a peer. */
public final class Singles {

    private Singles() {}

    /** If brief, none of them runs unless it is named. */
    public static List<Measure> measures(boolean brief) {
        return List.of(
                measure(
                        "external",
                        Rounds.EACH.unless(brief),
                        (arena, size) -> ExternalCalls.measure(arena, size.events())),
                measure("pruning", Rounds.WHEN_NAMED, (arena, size) -> SteadyState.measure(arena, size.events())),
                measure("operations", Rounds.WHEN_NAMED, (arena, size) -> LargeLog.measure(arena, size.events())));
    }

    private static Measure measure(String name, Rounds rounds, Trial.Local run) {
        return new Measure(name, rounds, List.of(Trial.inThisJvm("waybill", run)));
    }
}
