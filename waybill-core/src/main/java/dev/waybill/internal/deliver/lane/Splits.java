package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.LaneChanges.Split;
import dev.waybill.internal.store.LogStore.LaneState;
import dev.waybill.internal.store.Page;
import java.time.Duration;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * When a listener's lane splits, and when it merges again. It splits for two reasons. A bucket that takes most of the
 * lane's time is cut out, so that other keys do not wait for it. And a lane that cannot keep up is halved, so that more
 * workers and nodes can help. Times are {@link System#nanoTime}.
 */
final class Splits {

    /** A bucket is slow once it has taken this much more of its lane's time than all the others together. */
    private static final long SLOW_NANOS = Duration.ofMillis(200).toNanos();

    /** Lanes are halved only at multiples of this, which makes 32 at most. */
    private static final int GRID = 32;

    /** Halving needs 28. Each slow bucket needs two, so there is room for 16 at the least. */
    private static final int MOST_SPLIT_OFF = 60;

    /**
     * More lanes help a listener that waits, and only burden a machine that is busy. On a busy machine some transactions
     * are still quick, so all of them must have been slower than this for a while.
     */
    private static final long WAITING_NANOS = Duration.ofMillis(3).toNanos();

    /** Groups get smaller with more lanes, and lose what they had gained. */
    private static final long WAITING_IN_GROUPS_NANOS = Duration.ofMillis(25).toNanos();

    /** The while is a second, in which one hiccup counts for an eighth at most. */
    private static final long WHILE_NANOS = Duration.ofSeconds(1).toNanos();

    private static final Duration SLOW_FOR = Duration.ofMinutes(1);
    private static final int MOST_TRIES = 3;

    private final long waitingNanos;
    private long waited;
    private long appliedAt = System.nanoTime();
    private int slowest;
    private long lead;
    private boolean behind;
    private int tries;
    private long markedAt = System.nanoTime() - SLOW_FOR.toNanos();

    Splits(boolean grouped) {
        waitingNanos = grouped ? WAITING_IN_GROUPS_NANOS : WAITING_NANOS;
    }

    /** Shares out the time of one call to the listener. This is a weighted majority vote, which needs no table. */
    void spent(List<Page.Entry> entries, long nanos) {
        for (Page.Entry entry : entries) {
            lead += (entry.bucket() == slowest ? nanos : -nanos) / entries.size();
            if (lead < 0) {
                slowest = entry.bucket();
                lead = -lead;
            }
        }
    }

    /**
     * A transaction has applied so many events. The time since the last one counts against halving, twice over: a lane
     * that stands for a third of its time lacks a worker or work, and more lanes would bring it neither.
     */
    void applied(int events, long began, long ended) {
        long nanos = ended - began;
        long stood = began - appliedAt;
        appliedAt = ended;
        waited = nanos < events * waitingNanos
                ? 0
                : Math.min(2 * WHILE_NANOS, Math.max(0, waited - 2 * stood) + Math.min(nanos, WHILE_NANOS / 8));
    }

    /** A run has used up its time with work left. */
    void fellBehind() {
        behind = waited >= WHILE_NANOS;
    }

    /** No other key has to wait, so small leads do not add up. */
    void caughtUp() {
        waited = 0;
        lead = 0;
    }

    /** What to ask of the store before the lane's next transaction, if anything. */
    @Nullable
    Split wanted(Page.Cursor cursor, long now) {
        BucketRange lane = cursor.buckets();
        // Another node may have cut it out.
        lead = lane.contains(slowest) ? lead : 0;
        boolean cutOut = lead >= SLOW_NANOS && cursor.slots() != 1;
        boolean halve = behind && cursor.slots() == 0 && lane.size() > 1;
        if (!cutOut && !halve) {
            return null;
        }
        SortedSet<Integer> buckets = new TreeSet<>();
        if (cutOut) {
            buckets.addAll(List.of(slowest, slowest + 1));
        }
        if (halve) {
            buckets.add((lane.first() + lane.size() / 2 + GRID / 2) / GRID * GRID);
        }
        List<Integer> inside = List.copyOf(buckets.subSet(lane.first() + 1, lane.last() + 1));
        if (inside.isEmpty() && now - markedAt < SLOW_FOR.toNanos() / 3) {
            forget();
            return null;
        }
        return new Split(inside, MOST_SPLIT_OFF, SLOW_FOR);
    }

    /** An operator may hold the subscription for long, and the lane must then go on unsplit. */
    void asked(boolean done, long now) {
        markedAt = done ? now : markedAt;
        if (done || ++tries == MOST_TRIES) {
            forget();
        }
    }

    /** Whether the boundary between two neighbours has lost its reason, or the right one may go back to a shared lane. */
    static boolean mayMerge(LaneState left, LaneState right) {
        if (!right.splitOff()) {
            return !right.tenant().isEmpty();
        }
        boolean halves = right.buckets().first() % GRID == 0;
        return !needsBoundary(left, halves) && !needsBoundary(right, halves);
    }

    private static boolean needsBoundary(LaneState lane, boolean halves) {
        return lane.slow() && (halves || lane.buckets().size() == 1);
    }

    private void forget() {
        lead = 0;
        waited = behind ? 0 : waited;
        behind = false;
        tries = 0;
    }
}
