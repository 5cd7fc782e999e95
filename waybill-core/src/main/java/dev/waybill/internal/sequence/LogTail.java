package dev.waybill.internal.sequence;

import dev.waybill.internal.store.LogStore.Fetched;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The log's newest events, as the sequencer has fetched them. Lanes that keep up take them from here. They have no gap
 * and come from one history of the database, so the last is an anchor for them all.
 */
public final class LogTail {

    /** How long a lane may go by the tail after it last read the database. An erasure changes the log unannounced. */
    public static final Duration TRUST = Duration.ofSeconds(1);

    /** Of at most 4 KiB each. */
    private static final int MOST_EVENTS = 512;

    private final Deque<Fetched> events = new ArrayDeque<>();
    private long head;
    private long wantedUntil = System.nanoTime();

    /** Has the sequencer fetch the next events. */
    public synchronized void want() {
        wantedUntil = System.nanoTime() + TRUST.toNanos();
    }

    /** All the events past a position that this node has heard of, or null if some are not here. */
    public synchronized @Nullable List<Fetched> after(long position) {
        long missing = head - position;
        return missing > events.size()
                ? null
                : events.stream().skip(events.size() - Math.max(0, missing)).toList();
    }

    synchronized boolean isWanted() {
        return System.nanoTime() - wantedUntil < 0;
    }

    /**
     * The log ends at {@code newHead}. The tail starts afresh unless the events lead there from its own last one, which
     * must be the first of them.
     */
    synchronized void extend(List<Fetched> fetched, long newHead) {
        if (!fetched.isEmpty() && !events.isEmpty() && !isSameRow(fetched.get(0), events.getLast())) {
            events.clear();
        }
        for (Fetched next : fetched) {
            if (next.event().position() == head + 1 && head < newHead) {
                events.add(next);
                head++;
            }
        }
        int keep = head == newHead && isWanted() ? MOST_EVENTS : 0;
        while (events.size() > keep) {
            events.remove();
        }
        head = newHead;
    }

    private static boolean isSameRow(Fetched one, Fetched other) {
        return one.event().position() == other.event().position()
                && one.sequencedAt().equals(other.sequencedAt());
    }
}
