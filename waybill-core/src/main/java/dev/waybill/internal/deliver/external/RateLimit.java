package dev.waybill.internal.deliver.external;

import java.time.Duration;

/** Spaces calls evenly. After a lull it allows 20 ms' worth at once, so that a fast rate can be leased in batches. */
final class RateLimit {

    private static final long BURST_NANOS = Duration.ofMillis(20).toNanos();

    private final long spacing;
    private long nextAt;

    RateLimit(Duration spacing, long now) {
        this.spacing = spacing.toNanos();
        this.nextAt = now;
    }

    int allowed(long now) {
        if (spacing == 0) {
            return Integer.MAX_VALUE;
        }
        return now < nextAt ? 0 : (int) (1 + Math.min(now - nextAt, BURST_NANOS) / spacing);
    }

    void used(long now) {
        nextAt = Math.max(nextAt, now - (spacing > BURST_NANOS ? 0 : BURST_NANOS)) + spacing;
    }

    long nextAt() {
        return nextAt;
    }
}
