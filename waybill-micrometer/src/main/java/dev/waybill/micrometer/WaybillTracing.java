package dev.waybill.micrometer;

import dev.waybill.spi.Observer;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import java.util.Objects;

/**
 * Stores the publisher's trace context in each event's headers, and calls each listener in a span that continues it.
 * It needs {@code micrometer-tracing} and one of its bridges.
 */
@SuppressWarnings("exports") // Exporting the tracing module would force it on those who only want metrics.
public final class WaybillTracing {

    private WaybillTracing() {}

    public static Observer with(Tracer tracer, Propagator propagator) {
        return new Spans(Objects.requireNonNull(tracer, "tracer"), Objects.requireNonNull(propagator, "propagator"));
    }
}
