package dev.waybill.internal.sequence;

import dev.waybill.internal.store.LogStore;
import java.time.Duration;
import java.util.Optional;

/**
 * When to look for events that nobody will announce. A node that hears the others needs only its recovery poll. One
 * that does not looks often while events flow, and less often the longer there have been none. One that follows a
 * change feed does not even poll while there is no work, apart from a safety sweep.
 */
public final class Polling {
    private static final long QUICKEST_NANOS = Duration.ofMillis(5).toNanos();

    /** An event that ends a lull waits for at most this fraction of it. */
    private static final int LULL_PER_WAIT = 4;

    private final Duration interval;
    private final FeedWatch feed;
    private volatile boolean hearsOthers;
    private long lastEvent;

    public Polling(Duration interval, SequencerQueue queue) {
        this.feed = new FeedWatch(queue, interval);
        this.interval = interval;
        this.lastEvent = System.nanoTime() - LULL_PER_WAIT * interval.toNanos();
    }

    FeedWatch feed() {
        return feed;
    }

    /** How long between two recovery polls, at most. */
    Duration longestInterval() {
        return feed.reliable() && interval.compareTo(FeedWatch.SAFETY_SWEEP) < 0 ? FeedWatch.SAFETY_SWEEP : interval;
    }

    /** No feed reports the death of a node, so polling goes on as usual while any work is in hand or about due. */
    Duration nextPoll(LogStore.Poll poll, Duration longest) {
        Duration wait = poll.outboxHasEvents() || !feed.reliable() ? interval : longest;
        for (LogStore.LaneState lane : poll.lanes()) {
            Duration workIn = lane.behind() ? Duration.ZERO : lane.dueIn();
            wait = workIn != null && workIn.compareTo(wait) < 0 ? workIn : wait;
        }
        return wait.compareTo(interval) < 0 ? interval : wait;
    }

    /** For one of many databases, where a few dozen looks after each event would cost more than all other work. */
    public void neverLookBetweenPolls() {
        hearsOthers = true;
    }

    void hearsOthers(boolean hears) {
        hearsOthers = hears;
    }

    void sawEvents() {
        lastEvent = System.nanoTime();
    }

    /** When to look again, unless the recovery poll will do. */
    Optional<Duration> nextLook() {
        long wait = Math.max(QUICKEST_NANOS, (System.nanoTime() - lastEvent) / LULL_PER_WAIT);
        return hearsOthers || feed.reliable() || wait >= interval.toNanos()
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(wait));
    }
}
