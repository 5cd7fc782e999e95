package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.BatchSize;
import dev.waybill.internal.sequence.LogTail;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LogStore.Fetched;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.Routes;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gets one lane's pages, each about as large as a run gets through, and stands back while another node has the lane. */
final class PageReader {

    private static final int MIN_EVENTS = 4;
    private static final int FULL_EVENTS = 256;
    private static final int MAX_EVENTS = 10_000;
    private static final int BYTES = 2 << 20;
    private static final int SCAN = 20_000;

    /** What share of those limits the database gets through in time. */
    final BatchSize share = new BatchSize(MAX_EVENTS);

    /** The scheduler sets it, from its own thread, when there may be work that is not in the log's tail. */
    volatile boolean mustRead;

    private final LaneRef lane;
    private final Routes<?> routes;
    /** Its ceiling bounds how long a lane stays idle after the node that had it dies. */
    private final Backoff contention = new Backoff(Duration.ofMillis(20), Duration.ofMillis(250));

    private int events = 8 * MIN_EVENTS;
    private boolean pendingFirst = true;
    private boolean wantsOversized;

    /** Where the lane stood when it had caught up. With the log's tail that gives its next page without a read. */
    private Page.@Nullable Cursor bookmark;

    private boolean usedBookmark;
    private long readAt;

    private boolean contested;
    private long seenStamp;

    PageReader(LaneRef lane, Routes<?> routes) {
        this.lane = lane;
        this.routes = routes;
    }

    /** Null if only the database can tell. */
    @Nullable
    Page fromTail(LogTail tail) {
        Page.Cursor from = bookmark;
        bookmark = null;
        boolean trusted = !mustRead && System.nanoTime() - readAt < LogTail.TRUST.toNanos();
        List<Fetched> newer = from != null && trusted ? tail.after(from.position()) : null;
        if (from == null || newer == null) {
            return null;
        }
        List<Page.Entry> entries = new ArrayList<>();
        for (Fetched fetched : newer) {
            StoredEvent event = fetched.event();
            if (from.owns(event, fetched.bucket()) && routes.find(event.type()) != null) {
                if (!fetched.whole()) {
                    return null;
                }
                entries.add(new Page.Entry(event.withOwnPayload(), fetched.bucket(), false, 0, false, null, null));
            }
        }
        usedBookmark = true;
        if (entries.isEmpty()) {
            return new Page(from, from.position(), true, false, false, null, entries);
        }
        long head = from.position() + newer.size();
        Stamp stamp = from.stamp().anchoredAt(head, newer.get(newer.size() - 1).sequencedAt(), from.position());
        return new Page(from.movedTo(stamp, from.position()), head, true, false, false, null, entries);
    }

    Page read(LaneStore store, Connection connection) throws SQLException {
        mustRead = false;
        usedBookmark = false;
        readAt = System.nanoTime();
        Page page = store.read(connection, lane, limits(events));
        wantsOversized = page.endsAtOversized();
        if (!page.fromLog() && page.entries().isEmpty() && !page.endsAtOversized()) {
            throw new SQLException("A pending event is missing from the log. Restore it, or delete its pending row.");
        }
        return page;
    }

    /** How far apart two lanes may be to merge. */
    Page.Limits fullPage() {
        return limits(FULL_EVENTS);
    }

    /** Whether the next page may hold an event of many megabytes. */
    boolean wantsOversized() {
        return wantsOversized;
    }

    int events() {
        return events;
    }

    void readNext(int count) {
        events = Math.max(MIN_EVENTS, count);
    }

    /** A probe passes over the rest of its page, so the next page is a full one however little the last run did. */
    void readFullPageNext() {
        events = Math.max(events, FULL_EVENTS);
    }

    /** Fits a listener's next page to what a run gets through. */
    void fitTo(Page page, int used, int maxGroup) {
        if (used < page.entries().size()) {
            readNext(Math.min(events, 2 * used));
        } else if (used == events) {
            readNext(Math.min(4 * events, Math.max(FULL_EVENTS, maxGroup)));
        }
    }

    void readPendingFirst(boolean first) {
        pendingFirst = first;
    }

    /** Lets retries and new events take turns. */
    void alternateAfter(Page page) {
        // An oversized event has not had its turn until it has been read.
        boolean unread = page.endsAtOversized() && page.entries().isEmpty();
        pendingFirst = page.fromLog() != unread;
    }

    void caughtUpAt(Page.Cursor cursor, LogTail tail) {
        if (cursor.plain()) {
            bookmark = cursor;
            tail.want();
        }
    }

    void won() {
        contention.reset();
    }

    /** Payloads fetched now would mostly be thrown away. A stale bookmark is no sign that another node is still here. */
    Next lost() {
        events = MIN_EVENTS;
        contested = !usedBookmark;
        return contested ? Next.rest(contention.next()) : Next.AT_ONCE;
    }

    /**
     * A lane that was lost is left to the other node for as long as that one moves it on, so that nodes do not race for
     * every event. Its pending events are not: the other may not know their types.
     */
    boolean isAnothers(Page page) {
        long stamp = page.cursor().stamp().value();
        contested &= stamp != seenStamp && page.fromLog() && page.dueIn() == null;
        seenStamp = stamp;
        return contested;
    }

    private Page.Limits limits(int count) {
        return new Page.Limits(
                pendingFirst,
                share.scale(count),
                share.scale(BYTES),
                wantsOversized ? Integer.MAX_VALUE : BYTES,
                share.scale(SCAN));
    }
}
