package dev.waybill.quarkus.internal;

import dev.waybill.settings.application.HealthReport;
import jakarta.inject.Singleton;
import java.util.function.Supplier;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** MicroProfile has only up and down, so a degraded node is up, and says more in its data. No restart would help it. */
@Readiness
@Singleton
public class WaybillHealthCheck implements HealthCheck {

    private final Supplier<HealthReport> reports;

    WaybillHealthCheck(NodeLifecycle lifecycle) {
        reports =
                HealthReport.cached(() -> lifecycle.node().map(HealthReport::of).orElse(HealthReport.UP));
    }

    @Override
    public HealthCheckResponse call() {
        HealthReport report = reports.get();
        HealthCheckResponseBuilder response = HealthCheckResponse.named("waybill")
                .status(report.status() != HealthReport.Status.DOWN)
                .withData("status", report.status().name());
        if (!report.problems().isEmpty()) {
            // Quarkus shows this to anyone, and a problem may quote a listener's error.
            response.withData("problems", report.problems().size());
        }
        return response.build();
    }
}
