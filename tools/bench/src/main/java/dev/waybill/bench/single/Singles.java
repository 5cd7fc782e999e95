package dev.waybill.bench.single;

import dev.waybill.bench.measure.Measure;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.measure.Trial;
import java.util.ArrayList;
import java.util.List;

/** What has neither a floor nor a peer. */
public final class Singles {

    private Singles() {}

    /** If brief, none of them runs unless it is named. */
    public static List<Measure> measures(boolean brief) {
        List<Measure> measures = new ArrayList<>(List.of(
                measure(
                        "external",
                        Rounds.EACH.unless(brief),
                        (arena, size) -> ExternalCalls.measure(arena, size.events())),
                measure("pruning", Rounds.WHEN_NAMED, (arena, size) -> SteadyState.measure(arena, size.events())),
                measure("operations", Rounds.WHEN_NAMED, (arena, size) -> LargeLog.measure(arena, size.events())),
                measure(
                        "subjects cost",
                        Rounds.WHEN_NAMED,
                        (arena, size) -> new SubjectCosts().perEvent(arena, size.events())),
                measure(
                        "subjects many",
                        Rounds.WHEN_NAMED,
                        (arena, size) -> new SubjectCosts().many(arena, size.events()))));
        for (Fairness.Kind kind : Fairness.Kind.values()) {
            measures.add(new Measure(
                    kind.measure(),
                    Rounds.WHEN_NAMED,
                    List.of(
                            fairness(Fairness.WITH_TENANTS, kind, true),
                            fairness(Fairness.WITHOUT_TENANTS, kind, false))));
        }
        measures.add(new Measure(
                "databases", Rounds.WHEN_NAMED, List.of(databases("waybill-tenth", 10), databases("waybill-all", 1))));
        measures.add(new Measure(
                "endpoints",
                Rounds.WHEN_NAMED,
                List.of(
                        endpoints("waybill-one", false, false),
                        endpoints("waybill-sound", true, false),
                        endpoints("waybill-tenth-dead", true, true))));
        return measures;
    }

    /** A small run has fewer, so that each still gets several events. */
    private static Trial endpoints(String contender, boolean many, boolean tenthIsDead) {
        return Trial.inThisJvm(
                contender,
                (arena, size) -> new ManyEndpoints(!many ? 1 : size.backlog() < 100_000 ? 100 : 10_000, tenthIsDead)
                        .measure(arena, size));
    }

    private static Trial fairness(String contender, Fairness.Kind kind, boolean tenants) {
        return Trial.inThisJvm(contender, (arena, size) -> new Fairness(arena, size, kind, tenants).measure());
    }

    /** One of them hangs, so there are two at the least. */
    private static Trial databases(String contender, int divisor) {
        return Trial.inThisJvm(
                contender,
                (arena, size) -> new ManyDatabases()
                        .measure(arena, Math.max(2, size.tenantDatabases() / divisor), size.watch()));
    }

    private static Measure measure(String name, Rounds rounds, Trial.Local run) {
        return new Measure(name, rounds, List.of(Trial.inThisJvm("waybill", run)));
    }
}
