package dev.waybill.spring.actuate;

import dev.waybill.Waybill;
import dev.waybill.spring.WaybillAutoConfiguration;
import dev.waybill.spring.internal.StartersNode;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds the health indicator {@code waybill} and the endpoint of that name. */
@AutoConfiguration(after = WaybillAutoConfiguration.class)
@ConditionalOnBean(Waybill.class)
public final class WaybillActuatorAutoConfiguration {

    /** What Boot's own condition asks. That class has another name in each version. */
    private static final String HEALTH_ENABLED =
            "${management.health.waybill.enabled:${management.health.defaults.enabled:true}}";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @ConditionalOnExpression(HEALTH_ENABLED)
    static class OnBoot3 {

        @Bean
        @ConditionalOnMissingBean(name = "waybillHealthIndicator")
        Boot3HealthIndicator waybillHealthIndicator(Waybill waybill, ObjectProvider<StartersNode> starters) {
            return new Boot3HealthIndicator(new HealthCheck(waybill, starters));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @ConditionalOnExpression(HEALTH_ENABLED)
    static class OnBoot4 {

        @Bean
        @ConditionalOnMissingBean(name = "waybillHealthIndicator")
        Boot4HealthIndicator waybillHealthIndicator(Waybill waybill, ObjectProvider<StartersNode> starters) {
            return new Boot4HealthIndicator(new HealthCheck(waybill, starters));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class Endpoints {

        @Bean
        @ConditionalOnAvailableEndpoint
        WaybillEndpoint waybillEndpoint(Waybill waybill) {
            return new WaybillEndpoint(waybill);
        }

        @Bean
        SanitizingFunction waybillSecrets() {
            return new SecretSanitizer();
        }
    }
}
