package dev.waybill.spring.observability;

import dev.waybill.Waybill;
import dev.waybill.micrometer.WaybillGauges;
import dev.waybill.spring.internal.StartersNode;
import io.micrometer.core.instrument.MeterRegistry;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.SmartLifecycle;

/** Reads the gauges from when the application's beans are ready until before its pool closes. */
final class GaugesLifecycle implements SmartLifecycle {

    private final Waybill waybill;
    private final ObjectProvider<StartersNode> starters;
    private final ObjectProvider<MeterRegistry> registries;
    private final ObservabilityProperties properties;
    private @Nullable WaybillGauges gauges;

    GaugesLifecycle(
            Waybill waybill,
            ObjectProvider<StartersNode> starters,
            ObjectProvider<MeterRegistry> registries,
            ObservabilityProperties properties) {
        this.waybill = waybill;
        this.starters = starters;
        this.registries = registries;
        this.properties = properties;
    }

    @Override
    public synchronized void start() {
        MeterRegistry registry = registries.getIfUnique();
        if (gauges == null && registry != null && properties.gauges() && StartersNode.hasStatus(starters, waybill)) {
            gauges = WaybillGauges.start(waybill.operations(), registry, properties.gaugeInterval());
        }
    }

    @Override
    public synchronized void stop() {
        if (gauges != null) {
            gauges.close();
            gauges = null;
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return gauges != null;
    }
}
