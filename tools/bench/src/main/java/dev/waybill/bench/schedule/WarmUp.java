package dev.waybill.bench.schedule;

import static java.util.Objects.requireNonNull;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.measure.Comparison;
import dev.waybill.bench.measure.Measure;
import dev.waybill.bench.measure.Size;
import dev.waybill.bench.measure.Stage.Threads;
import dev.waybill.bench.measure.Trial;
import dev.waybill.bench.measure.Unit;
import dev.waybill.bench.report.Results;
import dev.waybill.bench.work.Job;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Gets every JVM warm with the same number of events, and then finds each peer's best number of threads. */
final class WarmUp {

    private final Runner runner;
    private final Plan plan;
    private final Threads untuned;
    private final Map<String, Threads> best = new HashMap<>();

    WarmUp(Runner runner, Plan plan) {
        this.runner = runner;
        this.plan = plan;
        int middle = plan.threads().get(plan.threads().size() / 2);
        untuned = new Threads(middle, middle);
    }

    Threads threadsFor(Trial trial) {
        return trial.entrant() == null
                ? untuned
                : best.getOrDefault(trial.entrant().jvm(), untuned);
    }

    void run() throws Exception {
        Map<Entrant, Integer> nodes = new EnumMap<>(Entrant.class);
        for (Measure measure : plan.measures()) {
            for (Trial trial : measure.trials()) {
                if (trial.entrant() != null) {
                    // A measure that runs once mostly waits, and does not need its further nodes warm.
                    int warm = measure.rounds() == Measure.Rounds.ONCE ? 1 : trial.nodes();
                    nodes.merge(trial.entrant(), warm, Math::max);
                } else if (plan.warmUp() > 0) {
                    runner.run("warm-up, " + measure.name(), trial, plan.size().rehearsal(), untuned);
                }
            }
        }
        for (Map.Entry<Entrant, Integer> needed : nodes.entrySet()) {
            Entrant entrant = needed.getKey();
            if (!best.containsKey(entrant.jvm())) {
                warm(entrant, needed.getValue());
                if (entrant.isPeer()) {
                    best.put(entrant.jvm(), tune(entrant));
                }
            }
        }
    }

    /** The drain is left out for those whose drain runs the same code. */
    private void warm(Entrant entrant, int nodes) throws Exception {
        if (plan.warmUp() == 0) {
            return;
        }
        if (entrant != Entrant.WAYBILL_BATCH) {
            Trial live = Trial.of(
                    Trial.name(entrant, nodes),
                    entrant,
                    nodes,
                    (race, size) -> race.sustained(Job.USUAL, nodes * plan.warmUp()));
            runner.run("warm-up", live, plan.size(), untuned);
        }
        if (drains(entrant) && entrant != Entrant.WAYBILL_DEFAULT) {
            Size size = entrant.isPeer() ? plan.size().rehearsal() : plan.size();
            runner.run("warm-up, drain", Comparison.drain(entrant), size, untuned);
        }
    }

    private Threads tune(Entrant peer) throws Exception {
        int live = fastest(peer, "sustained", Trial.of(peer, (race, size) -> race.sustained(Job.USUAL, size.events())));
        boolean apart = drains(peer) && !plan.brief();
        return new Threads(live, apart ? fastest(peer, "drain", Comparison.drain(peer)) : live);
    }

    private int fastest(Entrant peer, String measure, Trial trial) throws Exception {
        if (plan.threads().size() == 1) {
            runner.results().threads(peer, measure + ": " + untuned.live());
            return untuned.live();
        }
        Map<Integer, Double> rates = new LinkedHashMap<>();
        for (int count : plan.threads()) {
            Map<String, Double> figures = runner.run(
                    measure + " with " + count + " threads", trial, plan.size().rehearsal(), new Threads(count, count));
            rates.put(count, requireNonNull(figures.get(Unit.RATE)));
        }
        int fastest =
                Collections.max(rates.entrySet(), Map.Entry.comparingByValue()).getKey();
        String tried = rates.entrySet().stream()
                .map(rate -> Results.format(rate.getValue()) + " with " + rate.getKey())
                .collect(Collectors.joining(", "));
        runner.results().threads(peer, measure + ": " + fastest + " (events/s: " + tried + ")");
        return fastest;
    }

    private boolean drains(Entrant entrant) {
        return plan.measures().stream()
                .filter(measure ->
                        measure.name().endsWith("drain") || measure.name().equals("scale"))
                .flatMap(measure -> measure.trials().stream())
                .anyMatch(trial -> trial.entrant() == entrant);
    }
}
