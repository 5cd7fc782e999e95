package dev.waybill.bench.report;

import static dev.waybill.bench.contenders.Entrant.FLOOR;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_BATCH;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_DEFAULT;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_GROUPED;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.measure.Unit;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A ratio that Waybill is held to.
 *
 * @param ratio empty if a run that it needs was left out
 */
record Target(String name, double bound, boolean isMinimum, Function<Results, Optional<Ratio>> ratio) {

    private static final Predicate<Entrant> PEER = Entrant::isPeer;
    private static final Predicate<Entrant> ORDERED_PEER = PEER.and(Entrant::isOrdered);

    static final List<Target> ALL = List.of(
            rate("publishOverFloor", 0.75, "publish", WAYBILL_DEFAULT, FLOOR::equals),
            rate("sustainedOverPeer", 1.5, "sustained", WAYBILL_DEFAULT, PEER),
            rate("groupedSustainedOverPeer", 2.2, "sustained", WAYBILL_GROUPED, PEER),
            rate("drainOverPeer", 1.2, "drain", WAYBILL_DEFAULT, PEER),
            rate("groupedDrainOverFloor", 0.8, "drain", WAYBILL_GROUPED, FLOOR::equals),
            rate("batchDrainOverPeer", 15, "drain", WAYBILL_BATCH, PEER),
            rate("hotKeyOverPeer", 2, "hot-key", WAYBILL_GROUPED, ORDERED_PEER),
            rate("contendedGroupedOverDefault", 1, "contended", WAYBILL_GROUPED, WAYBILL_DEFAULT::equals),
            latency("latencyOverOrderedPeer", 0.5, ORDERED_PEER, Unit.P50, Unit.P99),
            latency("latencyOverPeer", 1.4, PEER, Unit.P50),
            new Target("snapshotSlowdown", 1.5, false, Target::slowdown));

    boolean isMetBy(Ratio ratio) {
        return isMinimum ? ratio.value() >= bound : ratio.value() <= bound;
    }

    String wording() {
        return BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString() + (isMinimum ? " or more" : " or less");
    }

    /** The best rival is the one that leaves Waybill the lowest ratio. */
    private static Target rate(String name, double least, String measure, Entrant own, Predicate<Entrant> rivals) {
        return new Target(
                name,
                least,
                true,
                results -> against(results, measure, Unit.RATE, own, rivals).min(Comparator.comparing(Ratio::value)));
    }

    /** The worst of these percentiles, each over the rival who is quickest at it. */
    private static Target latency(String name, double most, Predicate<Entrant> rivals, String... percentiles) {
        return new Target(
                name,
                most,
                false,
                results -> Stream.of(percentiles)
                        .flatMap(unit -> against(results, "latency", unit, WAYBILL_DEFAULT, rivals))
                        .max(Comparator.comparing(Ratio::value)));
    }

    private static Optional<Ratio> slowdown(Results results) {
        Function<String, Optional<Figure>> tenth = unit -> results.figure("snapshot", WAYBILL_GROUPED.label(), unit);
        return tenth.apply(Unit.LAST_TENTH)
                .flatMap(last -> tenth.apply(Unit.FIRST_TENTH).map(first -> new Ratio(last, first)));
    }

    private static Stream<Ratio> against(
            Results results, String measure, String unit, Entrant own, Predicate<Entrant> rivals) {
        return results.figure(measure, own.label(), unit).stream()
                .flatMap(figure -> Stream.of(Entrant.values())
                        .filter(rivals)
                        .flatMap(rival -> results.figure(measure, rival.label(), unit).stream())
                        .map(rival -> new Ratio(figure, rival)));
    }
}
