package dev.waybill.spring.observability;

import dev.waybill.Waybill;
import dev.waybill.micrometer.ListenerContext;
import dev.waybill.micrometer.WaybillMetrics;
import dev.waybill.micrometer.WaybillTracing;
import dev.waybill.spi.Observer;
import dev.waybill.spring.WaybillAutoConfiguration;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.internal.StartersNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;

/**
 * Gives the node its observers. The registry and the tracer are looked up late, and not by conditions, because Boot 3
 * and Boot 4 make them in auto-configurations of different names.
 */
@AutoConfiguration(after = WaybillAutoConfiguration.class)
@ConditionalOnBean(Waybill.class)
@EnableConfigurationProperties(ObservabilityProperties.class)
public final class WaybillObservabilityAutoConfiguration {

    /** The application's own come last, so that they run inside the span and have the log fields. */
    @Bean
    @Order(1)
    WaybillCustomizer waybillObservers(ObservabilityProperties properties, ObjectProvider<Observer> observers) {
        return builder -> {
            builder.observer(ListenerContext.logFields());
            properties.carryMdc().forEach(key -> builder.observer(ListenerContext.carryMdc(key)));
            observers.orderedStream().forEach(builder::observer);
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static final class Metrics {

        @Bean
        @Order(0)
        WaybillCustomizer waybillMetrics(ObjectProvider<MeterRegistry> registries) {
            return builder -> registries.ifUnique(registry -> builder.observer(WaybillMetrics.in(registry)));
        }

        @Bean
        GaugesLifecycle waybillGauges(
                Waybill waybill,
                ObjectProvider<StartersNode> starters,
                ObjectProvider<MeterRegistry> registries,
                ObservabilityProperties properties) {
            return new GaugesLifecycle(waybill, starters, registries, properties);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Tracer.class)
    static final class Tracing {

        @Bean
        @Order(0)
        WaybillCustomizer waybillTracing(
                ObjectProvider<Tracer> tracers,
                ObjectProvider<Propagator> propagators,
                ObservabilityProperties properties) {
            return builder -> {
                if (properties.tracing()) {
                    propagators.ifUnique(propagator ->
                            tracers.ifUnique(tracer -> builder.observer(WaybillTracing.with(tracer, propagator))));
                }
            };
        }
    }
}
