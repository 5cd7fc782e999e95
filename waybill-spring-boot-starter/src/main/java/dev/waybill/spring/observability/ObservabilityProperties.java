package dev.waybill.spring.observability;

import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code waybill.observability}.
 *
 * @param gauges Whether this node reads the backlog and the other gauges from the database.
 * @param gaugeInterval The rest between two readings of the gauges.
 * @param tracing Whether events carry the trace context, and listeners get spans.
 * @param carryMdc The MDC keys whose values go from an event's publisher to its listeners, as headers.
 */
@ConfigurationProperties(prefix = "waybill.observability", ignoreUnknownFields = false)
record ObservabilityProperties(
        @DefaultValue("true") boolean gauges,
        @DefaultValue("15s") Duration gaugeInterval,
        @DefaultValue("true") boolean tracing,
        @DefaultValue List<String> carryMdc) {

    ObservabilityProperties {
        // A bare number is read as milliseconds, and would keep the database busy.
        if (gaugeInterval.toMillis() < 100) {
            throw new IllegalArgumentException("waybill.observability.gauge-interval is " + gaugeInterval.toMillis()
                    + " ms. Make it 100ms or more, and give its unit, as in 15s.");
        }
    }
}
