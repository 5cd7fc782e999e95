package dev.waybill.dashboard.internal.views;

import dev.waybill.Operations;
import dev.waybill.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The status, shared by all who look, so that many open pages ask the database about as often as one. */
public final class Readings {
    private record Reading(Status status, long takenAt, long changesBefore) {
        Duration age() {
            return Duration.ofNanos(System.nanoTime() - takenAt);
        }
    }

    private final Operations operations;
    private final History history = new History();
    private final AtomicLong changes = new AtomicLong();
    private volatile @Nullable Reading latest;

    public Readings(Operations operations) {
        this.operations = operations;
    }

    /** For a page that is about the status. */
    public Status fresh() {
        return within(Duration.ofSeconds(1));
    }

    /** For the counts beside the menu. */
    public Status recent() {
        return within(Duration.ofSeconds(5));
    }

    /** Without asking the database. */
    public @Nullable Status last() {
        Reading reading = latest;
        return reading == null || reading.age().toSeconds() > 30 ? null : reading.status();
    }

    /** By the database's clock, once that has been seen. */
    public Instant now() {
        Reading reading = latest;
        return reading == null ? Instant.now() : reading.status().now().plus(reading.age());
    }

    /** After a change, whose maker must see its effect. */
    public void outdate() {
        changes.incrementAndGet();
    }

    History history() {
        return history;
    }

    /** Under no lock, or in an outage each page would wait for the timeouts of all before it. */
    private Status within(Duration age) {
        Reading reading = latest;
        long changesBefore = changes.get();
        if (reading == null
                || reading.changesBefore() != changesBefore
                || reading.age().compareTo(age) > 0) {
            reading = new Reading(operations.status(), System.nanoTime(), changesBefore);
            latest = reading;
            history.add(reading.status());
        }
        return reading.status();
    }
}
