package dev.waybill.bench.report;

import java.util.Collections;
import java.util.List;

/** One number of one contender at one measure, as it came out in each round. */
record Figure(String measure, String contender, String unit, List<Double> runs) {

    double median() {
        List<Double> sorted = runs.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    double least() {
        return Collections.min(runs);
    }

    double most() {
        return Collections.max(runs);
    }
}
