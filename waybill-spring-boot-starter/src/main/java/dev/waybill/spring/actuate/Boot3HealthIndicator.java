package dev.waybill.spring.actuate;

import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;

record Boot3HealthIndicator(HealthCheck check) implements HealthIndicator {

    @Override
    public Health health() {
        HealthCheck.Result result = check.result();
        return Health.status(result.status()).withDetails(result.details()).build();
    }
}
