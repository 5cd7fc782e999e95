package dev.waybill.settings.application;

import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The answer of an application's health check.
 *
 * <p>A FAILED event or a partner's outage is {@code DEGRADED}, which must not fail the application's overall status.
 * Every instance has the same, so {@code DOWN} would have a load balancer drop them all, while they can still publish.
 */
public record HealthReport(Status status, List<String> problems) {

    public enum Status {
        UP,
        DEGRADED,
        DOWN
    }

    /** Probes come from many sides, and the status is a query. */
    private static final Duration MAX_AGE = Duration.ofSeconds(1);

    public static final HealthReport UP = new HealthReport(Status.UP, List.of());

    public static HealthReport of(Waybill waybill) {
        List<String> problems = new ArrayList<>(waybill.health().problems());
        try {
            problems.addAll(waybill.operations().status().health().problems());
            return problems.isEmpty() ? UP : new HealthReport(Status.DEGRADED, List.copyOf(problems));
        } catch (WaybillException | IllegalStateException e) {
            problems.add(String.valueOf(e.getMessage()));
            return new HealthReport(Status.DOWN, List.copyOf(problems));
        }
    }

    /** Repeats the check's answer for a second. */
    public static Supplier<HealthReport> cached(Supplier<HealthReport> check) {
        record Remembered(HealthReport report, long nanos) {}
        return new Supplier<>() {
            private volatile @Nullable Remembered last;

            @Override
            public HealthReport get() {
                Remembered known = last;
                if (known == null || System.nanoTime() - known.nanos() > MAX_AGE.toNanos()) {
                    known = new Remembered(check.get(), System.nanoTime());
                    last = known;
                }
                return known.report();
            }
        };
    }
}
