package dev.waybill.spring.actuate;

import dev.waybill.Waybill;
import dev.waybill.settings.application.HealthReport;
import dev.waybill.spring.internal.StartersNode;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;

/** The answer of both versions' indicators. Boot leaves {@code DEGRADED} out of the application's overall status. */
final class HealthCheck {

    record Result(String status, Map<String, Object> details) {}

    private final Supplier<HealthReport> reports;

    HealthCheck(Waybill waybill, ObjectProvider<StartersNode> starters) {
        reports = HealthReport.cached(
                () -> StartersNode.hasStatus(starters, waybill) ? HealthReport.of(waybill) : HealthReport.UP);
    }

    Result result() {
        HealthReport report = reports.get();
        return new Result(
                report.status().name(), report.problems().isEmpty() ? Map.of() : Map.of("problems", report.problems()));
    }
}
