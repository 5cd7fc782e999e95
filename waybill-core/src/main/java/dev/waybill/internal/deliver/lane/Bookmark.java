package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.sequence.LogTail;
import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.LogStore.Fetched;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.Routes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link Page#plain} lane stood when its last turn ended. With the log's tail that gives its next page without a
 * read. Like any page, that one is good only while the lane keeps the stamp.
 *
 * @param readAt when the lane was last read from the database, in {@link System#nanoTime}
 */
record Bookmark(long stamp, long position, BucketRange buckets, long readAt) {

    boolean isTrusted() {
        return System.nanoTime() - readAt < LogTail.TRUST.toNanos();
    }

    /** Null if only the database can tell. */
    @Nullable
    Page nextPage(LogTail tail, Routes<?> routes) {
        List<Fetched> newer = isTrusted() ? tail.after(position, readAt) : null;
        if (newer == null) {
            return null;
        }
        List<Page.Entry> entries = new ArrayList<>();
        for (Fetched fetched : newer) {
            StoredEvent event = fetched.event();
            if (buckets.contains(fetched.bucket()) && routes.find(event.type()) != null) {
                if (!fetched.whole()) {
                    return null;
                }
                entries.add(new Page.Entry(event.withOwnPayload(), false, 0, false, null, null));
            }
        }
        long through = entries.isEmpty() ? position : position + newer.size();
        return new Page(stamp, position, through, true, false, false, null, entries, buckets);
    }
}
