package dev.waybill.internal.subscription;

import java.time.Duration;

/**
 * Which events may share a transaction.
 *
 * @param all whether any may, and not only those of one batch
 */
public record Grouping(boolean all, int maxEvents, Duration maxTime) {

    public static final Grouping BATCHES_ONLY = new Grouping(false, 500, Duration.ofMillis(50));
}
