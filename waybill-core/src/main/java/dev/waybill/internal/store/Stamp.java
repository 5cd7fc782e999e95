package dev.waybill.internal.store;

import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Names the state in which a lane was read. Values are drawn at random, so that a server which has lost commits in a
 * failover never arrives at a value that the lost ones had.
 *
 * @param generation helps PostgreSQL find the cursor among its old versions
 * @param anchor null if nothing was read since the lane got this value, which then proves the log as well
 */
public record Stamp(long generation, long value, @Nullable Anchor anchor) {

    private static final int CHANGES_PER_GENERATION = 64;

    /** The newest row of the log that a read saw. After a failover its position may be another event's. */
    public record Anchor(long position, Instant sequencedAt) {}

    public static long draw() {
        return ThreadLocalRandom.current().nextLong(1L << 62);
    }

    /** A stamp for the next change. Each call gives another. */
    public Stamp next() {
        long drawn = draw();
        return new Stamp(generation + (drawn % CHANGES_PER_GENERATION == 0 ? 1 : 0), drawn, null);
    }

    /** With the log's newest row, unless the cursor has reached that: pruning may then take it. */
    public Stamp anchoredAt(long head, @Nullable Instant sequencedAt, long cursor) {
        return new Stamp(
                generation, value, sequencedAt == null || head <= cursor ? null : new Anchor(head, sequencedAt));
    }
}
