package dev.waybill.internal.sequencing;

import java.time.Duration;
import java.util.Optional;

/**
 * When to look for events that nobody will announce. A node that hears the others needs only its recovery poll. One
 * that does not looks often while events flow, and less often the longer there have been none.
 */
public final class Polling {
    private static final long QUICKEST_NANOS = Duration.ofMillis(5).toNanos();

    /** An event that ends a lull waits for at most this fraction of it. */
    private static final int LULL_PER_WAIT = 4;

    private final Duration interval;
    private volatile boolean hearsOthers;
    private long lastEvent;

    public Polling(Duration interval) {
        this.interval = interval;
        this.lastEvent = System.nanoTime() - LULL_PER_WAIT * interval.toNanos();
    }

    /** How long between two recovery polls. */
    Duration interval() {
        return interval;
    }

    void hearsOthers(boolean hears) {
        hearsOthers = hears;
    }

    void sawEvents() {
        lastEvent = System.nanoTime();
    }

    /** When to look again, unless the recovery poll will do. */
    Optional<Duration> nextLook() {
        long wait = Math.max(QUICKEST_NANOS, (System.nanoTime() - lastEvent) / LULL_PER_WAIT);
        return hearsOthers || wait >= interval.toNanos() ? Optional.empty() : Optional.of(Duration.ofNanos(wait));
    }
}
