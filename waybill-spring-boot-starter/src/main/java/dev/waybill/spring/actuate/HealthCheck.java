package dev.waybill.spring.actuate;

import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.spring.internal.StartersNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/**
 * The verdict behind both versions' indicators.
 *
 * <p>A FAILED event or a partner's outage is {@code DEGRADED}, which Boot leaves out of the application's overall status.
 * Every instance has the same, so {@code DOWN} would have a load balancer drop them all, while they can still publish.
 */
final class HealthCheck {

    /** Probes come from many sides, and the status is a query. */
    private static final Duration MAX_AGE = Duration.ofSeconds(1);

    record Result(String status, Map<String, Object> details) {}

    private record Remembered(Result result, long nanos) {}

    private final Waybill waybill;
    private final ObjectProvider<StartersNode> starters;
    private volatile @Nullable Remembered last;

    HealthCheck(Waybill waybill, ObjectProvider<StartersNode> starters) {
        this.starters = starters;
        this.waybill = waybill;
    }

    Result result() {
        Remembered known = last;
        if (known == null || System.nanoTime() - known.nanos() > MAX_AGE.toNanos()) {
            known = new Remembered(check(), System.nanoTime());
            last = known;
        }
        return known.result();
    }

    private Result check() {
        if (!StartersNode.hasStatus(starters, waybill)) {
            return new Result("UP", Map.of());
        }
        List<String> problems = new ArrayList<>(waybill.health().problems());
        String status;
        try {
            problems.addAll(waybill.operations().status().health().problems());
            status = problems.isEmpty() ? "UP" : "DEGRADED";
        } catch (WaybillException | IllegalStateException e) {
            problems.add(String.valueOf(e.getMessage()));
            status = "DOWN";
        }
        return new Result(status, problems.isEmpty() ? Map.of() : Map.of("problems", List.copyOf(problems)));
    }
}
