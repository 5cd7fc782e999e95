package dev.waybill.quarkus.internal;

import dev.waybill.WaybillBuilder;
import dev.waybill.micrometer.WaybillGauges;
import dev.waybill.micrometer.WaybillMetrics;
import dev.waybill.quarkus.WaybillCustomizer;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Waybill's counters, timers and gauges, for an application that has Micrometer. */
@Singleton
public class Meters implements WaybillCustomizer {

    private final MeterRegistry registry;
    private volatile @Nullable WaybillGauges gauges;

    Meters(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void customize(WaybillBuilder builder) {
        builder.observer(WaybillMetrics.in(registry));
    }

    void start(@Observes NodeLifecycle.Delivering event) {
        gauges = WaybillGauges.start(event.node().operations(), registry);
    }

    void stop(@Observes ShutdownEvent event) {
        WaybillGauges running = gauges;
        if (running != null) {
            running.close();
        }
    }
}
