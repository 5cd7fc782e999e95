package dev.waybill.internal.store;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lane's next work, read in one snapshot. It stays true for as long as the lane keeps this stamp.
 *
 * @param position where the cursor is
 * @param through where the cursor may go once every entry is done or parked
 * @param fromLog whether the entries are from the log, and not from the pending table
 * @param more whether the log goes on past {@code through}
 * @param endsAtOversized whether the page was cut before an event too large for this read
 * @param dueIn when the lane's next pending event is due, if it has one
 * @param plain the lane's buckets if, past {@code through} and until its stamp changes, it is owed just the events there
 *     that match this node's patterns, and holds none of them back. Null if not, or if the store cannot tell.
 */
public record Page(
        long stamp,
        long position,
        long through,
        boolean fromLog,
        boolean more,
        boolean endsAtOversized,
        @Nullable Duration dueIn,
        List<Entry> entries,
        @Nullable BucketRange plain) {

    /** What a lane that no longer exists has to do. */
    public static final Page NONE = new Page(0, 0, 0, true, false, false, null, List.of());

    public Page(
            long stamp,
            long position,
            long through,
            boolean fromLog,
            boolean more,
            boolean endsAtOversized,
            @Nullable Duration dueIn,
            List<Entry> entries) {
        this(stamp, position, through, fromLog, more, endsAtOversized, dueIn, entries, null);
    }

    /**
     * One event of a page.
     *
     * @param held whether it is in the log and must wait behind its key, in which case it comes without its payload
     * @param tried whether it has been attempted before, even if an operator has reset its attempts since
     * @param unfinished the token of an attempt that began and was never heard of again, or null
     * @param outage for how long its pending row has been marked as meeting an outage, or null
     */
    public record Entry(
            StoredEvent event,
            boolean held,
            int attempts,
            boolean tried,
            @Nullable Long unfinished,
            @Nullable Duration outage) {}

    /**
     * How much to read.
     *
     * @param pendingFirst what to read when both the pending table and the log have work
     * @param bytes the page ends with the event that reaches this
     * @param oversized the page ends before an event larger than this, which is at least {@code bytes}
     */
    public record Limits(boolean pendingFirst, int events, int bytes, int oversized) {}
}
