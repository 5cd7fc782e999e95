package dev.waybill.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.waybill.Operations;
import dev.waybill.Status;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gauges of the whole installation's {@link Status}: each subscription's backlog, oldest event and FAILED events. One
 * thread reads the status now and then, so a scrape never waits for the database. While that fails, the gauges keep
 * their last values and {@code waybill.status.age} grows.
 */
public final class WaybillGauges implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(WaybillGauges.class);
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(15);

    private final Operations operations;
    private final MeterRegistry registry;
    private final Clock clock;
    private final List<GaugeFamily> families;
    private final Gauge age;
    private final ScheduledExecutorService reader = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "waybill-gauges");
        thread.setDaemon(true);
        return thread;
    });

    private volatile long readAt;
    private boolean failing;

    private WaybillGauges(Operations operations, MeterRegistry registry) {
        this.operations = Objects.requireNonNull(operations, "operations");
        this.registry = Objects.requireNonNull(registry, "registry");
        clock = registry.config().clock();
        readAt = clock.monotonicTime();
        families = GaugeFamily.all(registry);
        age = Gauge.builder("waybill.status.age", () -> (clock.monotonicTime() - readAt) / 1e9)
                .description("Since the gauges were last read from the database")
                .baseUnit("seconds")
                .register(registry);
    }

    /** Reads the status at once, in the background, and then every 15 seconds. */
    public static WaybillGauges start(Operations operations, MeterRegistry registry) {
        return start(operations, registry, DEFAULT_INTERVAL);
    }

    /** Rests for the interval between two readings, each of which is a few queries on one connection. */
    @SuppressWarnings("FutureReturnValueIgnored") // It has no result, and ends with the executor.
    public static WaybillGauges start(Operations operations, MeterRegistry registry, Duration interval) {
        if (interval.toMillis() < 1) {
            throw new IllegalArgumentException("The gauges' interval is " + interval + ". Make it 1 ms or more.");
        }
        WaybillGauges gauges = new WaybillGauges(operations, registry);
        gauges.reader.scheduleWithFixedDelay(gauges::read, 0, interval.toMillis(), MILLISECONDS);
        return gauges;
    }

    /** Stops reading and removes the gauges. Close this before the pool. */
    @Override
    public synchronized void close() {
        reader.shutdownNow();
        families.forEach(GaugeFamily::remove);
        registry.remove(age);
    }

    private void read() {
        try {
            show(operations.status());
            if (failing) {
                log.info("The gauges are read from the database again.");
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !reader.isShutdown()) {
                log.warn("The gauges keep their last values, because the status cannot be read: {}", e.toString());
            }
            failing = true;
        }
    }

    private synchronized void show(Status status) {
        if (!reader.isShutdown()) {
            families.forEach(family -> family.show(status));
            readAt = clock.monotonicTime();
        }
    }
}
