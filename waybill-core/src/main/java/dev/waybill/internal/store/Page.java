package dev.waybill.internal.store;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A lane's next work, read in one snapshot. It stays true for as long as the cursor's stamp holds.
 *
 * @param through where the cursor may go once every entry is done or parked
 * @param fromLog whether the entries are from the log, and not from the pending table
 * @param more whether the log goes on past {@code through}
 * @param endsAtOversized whether the page was cut before an event too large for this read
 * @param dueIn when the lane's next pending event is due, if it has one
 */
public record Page(
        Cursor cursor,
        long through,
        boolean fromLog,
        boolean more,
        boolean endsAtOversized,
        @Nullable Duration dueIn,
        List<Entry> entries) {

    /** What a lane has to do that is paused, or no longer exists. */
    public static final Page NONE = new Page(
            new Cursor(new Stamp(0, 0, null), 0, BucketRange.ALL, LaneTenants.ALL, 0, false),
            0,
            true,
            false,
            false,
            null,
            List.of());

    /**
     * Where a lane stands.
     *
     * @param slots how many of the subscription's transactions may run at once, or 0 for one in each lane
     * @param plain whether, until its stamp changes, the lane is owed just those of its own events that match this
     *     node's patterns, and holds none of them back
     */
    public record Cursor(
            Stamp stamp, long position, BucketRange buckets, LaneTenants tenants, int slots, boolean plain) {

        public Cursor movedTo(Stamp newStamp, long newPosition) {
            return new Cursor(newStamp, newPosition, buckets, tenants, slots, plain);
        }

        public boolean owns(StoredEvent event, int bucket) {
            return buckets.contains(bucket) && tenants.include(event.mark().name());
        }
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
            int bucket,
            boolean held,
            int attempts,
            boolean tried,
            @Nullable Long unfinished,
            @Nullable Duration outage) {

        public long position() {
            return event.position();
        }
    }

    /**
     * How much to read.
     *
     * @param pendingFirst what to read when both the pending table and the log have work
     * @param bytes the page ends with the event that reaches this
     * @param oversized the page ends before an event larger than this, which is at least {@code bytes}
     * @param scan how many rows of the log to look at
     */
    public record Limits(boolean pendingFirst, int events, int bytes, int oversized, int scan) {}
}
