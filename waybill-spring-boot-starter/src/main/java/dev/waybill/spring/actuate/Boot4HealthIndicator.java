package dev.waybill.spring.actuate;

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

record Boot4HealthIndicator(HealthCheck check) implements HealthIndicator {

    @Override
    public Health health() {
        HealthCheck.Result result = check.result();
        return Health.status(result.status()).withDetails(result.details()).build();
    }
}
