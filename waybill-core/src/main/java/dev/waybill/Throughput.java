package dev.waybill;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many events reached the log in each of the last few steps of time. */
public interface Throughput {

    /** When the first step began. Steps begin at multiples of their length, so that two readings line up. */
    Instant start();

    Duration step();

    /** Oldest first. The last step is still running. */
    List<Long> counts();

    /** Events up to this time are pruned, and not counted. Null if none are. */
    @Nullable
    Instant prunedUntil();
}
