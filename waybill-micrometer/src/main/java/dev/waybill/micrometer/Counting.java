package dev.waybill.micrometer;

import dev.waybill.Event;
import dev.waybill.spi.Observer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Turns what a node tells its observers into meters. */
final class Counting implements Observer {

    /** Subscriptions are named in code, but a type can be made from data. */
    static final int MAX_TYPES = 100;

    /** No type can have this name. */
    static final String OTHER_TYPES = "*";

    private final MeterRegistry registry;
    private final Map<String, Counter> published = new ConcurrentHashMap<>();
    private final Map<String, Counter> duplicates = new ConcurrentHashMap<>();
    private final Map<String, SubscriptionMeters> subscriptions = new ConcurrentHashMap<>();

    Counting(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void published(String type) {
        Counter known = published.get(type);
        (known != null ? known : admit(type)).increment();
    }

    @Override
    public Scope calling(String subscription, List<Event<byte[]>> events) {
        SubscriptionMeters meters = of(subscription);
        Timer.Sample call = Timer.start(registry);
        return new Scope() {
            private boolean threw;

            @Override
            public void threw(Throwable error) {
                threw = true;
            }

            @Override
            public void close() {
                call.stop(meters.calls(threw));
            }
        };
    }

    @Override
    public void delivered(String subscription, Event<byte[]> event) {
        SubscriptionMeters meters = of(subscription);
        meters.delivered.increment();
        Instant now = Instant.ofEpochMilli(registry.config().clock().wallTime());
        meters.recordLatency(Duration.between(event.time(), now));
    }

    @Override
    public void duplicate(String name) {
        duplicatesOf(name).increment();
    }

    @Override
    public void retrying(String subscription) {
        of(subscription).retries.increment();
    }

    @Override
    public void failed(String subscription) {
        of(subscription).failed.increment();
    }

    private synchronized Counter admit(String type) {
        boolean fits = published.size() < MAX_TYPES || published.containsKey(type);
        return published.computeIfAbsent(
                fits ? type : OTHER_TYPES,
                label -> Counter.builder("waybill.events.published")
                        .description("Events written, in transactions that may since have rolled back")
                        .tag("type", label)
                        .register(registry));
    }

    private Counter duplicatesOf(String name) {
        return duplicates.computeIfAbsent(
                name,
                key -> Counter.builder("waybill.events.duplicates")
                        .description("Repeats that a listener's or an inbox's claim stopped")
                        .tag("subscription", name)
                        .register(registry));
    }

    /** A subscription's counters all appear at once, at zero, or a rate would miss the first failure. */
    private SubscriptionMeters of(String subscription) {
        return subscriptions.computeIfAbsent(subscription, name -> {
            duplicatesOf(name);
            return new SubscriptionMeters(registry, name);
        });
    }
}
