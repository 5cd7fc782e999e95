package dev.waybill.internal.sequence;

import dev.waybill.internal.store.LogStore.Fetched;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The log's newest events, without a gap, as they came with the pump's passes. Lanes that keep up take them from here. */
public final class LogTail {

    /**
     * How long a lane may go by the tail after it last read the database. An erasure or a failover can change the log
     * without changing the lane's stamp.
     */
    public static final Duration TRUST = Duration.ofSeconds(1);

    /** Of at most 4 KiB each. */
    private static final int MOST_EVENTS = 512;

    /** @param askedAt when its pass began, in {@link System#nanoTime} */
    private record Kept(Fetched fetched, long askedAt) {}

    private final Deque<Kept> events = new ArrayDeque<>();
    private long head;
    private long wantedUntil = System.nanoTime();

    /** Has the next passes fetch their events. */
    public synchronized void want() {
        wantedUntil = System.nanoTime() + TRUST.toNanos();
    }

    /**
     * All the events past a position that this node has heard of, or null if some are not here. It is null too if one is
     * older than the lane's last read, which did not find it: the database may have forgotten it in a failover.
     */
    public synchronized @Nullable List<Fetched> after(long position, long readAt) {
        long missing = head - position;
        if (missing > events.size()) {
            return null;
        }
        List<Kept> newer =
                events.stream().skip(events.size() - Math.max(0, missing)).toList();
        return newer.isEmpty() || newer.get(0).askedAt() - readAt > 0
                ? newer.stream().map(Kept::fetched).toList()
                : null;
    }

    synchronized boolean isWanted() {
        return System.nanoTime() - wantedUntil < 0;
    }

    /** The log ends at {@code newHead}. It starts afresh unless the events lead there from where it ended. */
    synchronized void extend(List<Fetched> fetched, long newHead, long askedAt) {
        for (Fetched next : fetched) {
            if (next.event().position() == head + 1 && head < newHead) {
                events.add(new Kept(next, askedAt));
                head++;
            }
        }
        int keep = head == newHead && isWanted() ? MOST_EVENTS : 0;
        while (events.size() > keep) {
            events.remove();
        }
        head = newHead;
    }
}
