package dev.waybill.micrometer;

import dev.waybill.spi.Observer;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Objects;

/** Counters and timers of what one node does. {@link WaybillGauges} has what is left to do. */
public final class WaybillMetrics {

    private WaybillMetrics() {}

    public static Observer in(MeterRegistry registry) {
        return new Counting(Objects.requireNonNull(registry, "registry"));
    }
}
