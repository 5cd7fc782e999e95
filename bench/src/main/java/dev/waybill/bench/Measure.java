package dev.waybill.bench;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something to measure.
 *
 * @param floor the measure of the same work without Waybill, if there is one
 */
record Measure(String name, @Nullable Measure floor, Run run) {

    static final String RATE = "events/s";

    /** One run on fresh tables. It gives figures by the unit or percentile that they are in. */
    interface Run {
        Map<String, Double> on(Arena arena, Size size) throws Exception;
    }

    /** @param backlog for the measures that are fast enough to need more than {@code events} */
    record Size(int events, int backlog) {}

    Measure(String name, Run run) {
        this(name, null, run);
    }

    static Map<String, Double> perSecond(double rate) {
        return Map.of(RATE, rate);
    }
}
