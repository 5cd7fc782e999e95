package dev.waybill.micrometer;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** One subscription's counters and timers. */
final class SubscriptionMeters {

    /** Enough for a percentile across nodes. Micrometer's own histogram would take some seventy series a timer. */
    private static final Duration[] BUCKETS = LongStream.of(5, 25, 100, 250, 1_000, 5_000, 30_000, 300_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    /** A publisher may give any time, and one from year 1 must not overflow the timer's sum. */
    private static final Duration MAX_LATENCY = Duration.ofDays(1);

    private final MeterRegistry registry;
    private final String name;
    private final Timer latency;
    private final Map<Boolean, Timer> calls = new ConcurrentHashMap<>();

    final Counter delivered;
    final Counter retries;
    final Counter failed;

    SubscriptionMeters(MeterRegistry registry, String name) {
        this.registry = registry;
        this.name = name;
        delivered = counter("waybill.events.delivered", "Events applied by a listener, or confirmed by a broker");
        retries = counter("waybill.events.retries", "Attempts that failed and will be made again");
        failed = counter("waybill.events.failed", "Events that became FAILED");
        latency = timer("waybill.delivery.latency", "From an event's time until it was delivered")
                .register(registry);
    }

    /** Made when first needed, because a relay calls no listener. */
    Timer calls(boolean threw) {
        return calls.computeIfAbsent(
                threw,
                key -> timer("waybill.listener.duration", "One call of a listener, for an event or a batch")
                        .tag("outcome", threw ? "error" : "success")
                        .register(registry));
    }

    /** It is negative when the node's clock is behind the database's, and a timer would then not count it. */
    void recordLatency(Duration elapsed) {
        if (elapsed.isNegative()) {
            latency.record(Duration.ZERO);
        } else {
            latency.record(elapsed.compareTo(MAX_LATENCY) > 0 ? MAX_LATENCY : elapsed);
        }
    }

    private Counter counter(String meter, String description) {
        return Counter.builder(meter)
                .description(description)
                .tag("subscription", name)
                .register(registry);
    }

    private Timer.Builder timer(String meter, String description) {
        return Timer.builder(meter)
                .description(description)
                .tag("subscription", name)
                .serviceLevelObjectives(BUCKETS);
    }
}
