package dev.waybill.bench.report;

import static dev.waybill.bench.contenders.Entrant.FLOOR;
import static dev.waybill.bench.contenders.Entrant.MODULITH_JPA;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_BATCH;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_DEFAULT;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_GROUPED;
import static dev.waybill.bench.contenders.Entrant.WAYBILL_JPA;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.measure.Deployed;
import dev.waybill.bench.measure.Trial;
import dev.waybill.bench.measure.Unit;
import dev.waybill.bench.single.Fairness;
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

    private interface Lookup {
        Optional<Figure> in(Results results);
    }

    private static final Predicate<Entrant> PEER = Entrant::isPeer;
    private static final Predicate<Entrant> ORDERED_PEER = PEER.and(Entrant::isOrdered);

    static final List<Target> ALL = List.of(
            rate("publishOverFloor", 0.72, "publish", WAYBILL_DEFAULT, FLOOR::equals),
            rate("sustainedOverPeer", 1.1, "sustained", WAYBILL_DEFAULT, PEER),
            rate("groupedSustainedOverPeer", 1.8, "sustained", WAYBILL_GROUPED, PEER),
            rate("drainOverPeer", 1.05, "drain", WAYBILL_DEFAULT, PEER),
            rate("groupedDrainOverFloor", 0.65, "drain", WAYBILL_GROUPED, FLOOR::equals),
            rate("batchDrainOverPeer", 12, "drain", WAYBILL_BATCH, PEER),
            rate("hotKeyOverPeer", 2, "hot-key", WAYBILL_GROUPED, ORDERED_PEER),
            rate("contendedGroupedOverDefault", 1, "contended", WAYBILL_GROUPED, WAYBILL_DEFAULT::equals),
            latency("latencyOverOrderedPeer", 1, ORDERED_PEER, Unit.P50, Unit.P99),
            latency("latencyOverPeer", 2, PEER, Unit.P50),
            atMost(
                    "snapshotSlowdown",
                    1.5,
                    figure("snapshot", WAYBILL_GROUPED.label(), Unit.LAST_TENTH),
                    figure("snapshot", WAYBILL_GROUPED.label(), Unit.FIRST_TENTH)),
            atMost(
                    "distantLatencyInRoundTrips",
                    6,
                    figure("distant latency", WAYBILL_DEFAULT.label(), Unit.P50),
                    figure("distant latency", WAYBILL_DEFAULT.label(), Unit.ROUND_TRIP_TIME)),
            overOneNode("distantThreeNodesOverOne", 1.1, "distant sustained", 3),
            overOneNode("slowListenerFourNodesOverOne", 3, "slow-listener", 4),
            atMost(
                    "quietWalOverOneListener",
                    3,
                    figure("quiet", Deployed.MANY_LISTENERS, Unit.QUIET_WAL),
                    figure("quiet", Deployed.ONE_LISTENER, Unit.QUIET_WAL)),
            rate("mysqlSustainedOverFloor", 0.3, "sustained", WAYBILL_DEFAULT, FLOOR::equals)
                    .onlyIf(Results::isOnMySql),
            rate("jpaSustainedOverModulith", 1.2, "jpa", WAYBILL_JPA, MODULITH_JPA::equals),
            fairness("tenantLatencyOverAllowed", 1, false, Unit.P99, Fairness.WITH_TENANTS, Unit.P99_ALLOWED),
            fairness("tenantDrainOverNoTenants", 0.8, true, Unit.RATE, Fairness.WITHOUT_TENANTS, Unit.RATE));

    boolean isMetBy(Ratio ratio) {
        return isMinimum ? ratio.value() >= bound : ratio.value() <= bound;
    }

    String wording() {
        return BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString() + (isMinimum ? " or more" : " or less");
    }

    private Target onlyIf(Predicate<Results> applies) {
        return new Target(
                name, bound, isMinimum, results -> applies.test(results) ? ratio.apply(results) : Optional.empty());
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

    /** The worst among the kinds of subscription, of a figure with tenants over another of the same measure. */
    private static Target fairness(
            String name, double bound, boolean isMinimum, String unit, String overContender, String overUnit) {
        Comparator<Ratio> rising = Comparator.comparing(Ratio::value);
        return new Target(
                name,
                bound,
                isMinimum,
                results -> Stream.of(Fairness.Kind.values())
                        .map(kind -> quotient(
                                figure(kind.measure(), Fairness.WITH_TENANTS, unit),
                                figure(kind.measure(), overContender, overUnit)))
                        .flatMap(ratio -> ratio.apply(results).stream())
                        .min(isMinimum ? rising : rising.reversed()));
    }

    private static Target overOneNode(String name, double least, String measure, int nodes) {
        Lookup several = figure(measure, Trial.name(WAYBILL_DEFAULT, nodes), Unit.RATE);
        return new Target(name, least, true, quotient(several, figure(measure, WAYBILL_DEFAULT.label(), Unit.RATE)));
    }

    private static Target atMost(String name, double most, Lookup of, Lookup over) {
        return new Target(name, most, false, quotient(of, over));
    }

    private static Lookup figure(String measure, String contender, String unit) {
        return results -> results.figure(measure, contender, unit);
    }

    private static Function<Results, Optional<Ratio>> quotient(Lookup of, Lookup over) {
        return results -> of.in(results).flatMap(top -> over.in(results).map(bottom -> new Ratio(top, bottom)));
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
