package dev.waybill.internal.sequence;

import dev.waybill.internal.sequence.SequencerQueue.Task;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a change feed's reports put on the queue, and whether the node may rely on them.
 *
 * <p>A commit is in the database's log before other sessions can see it: for microseconds, or for as long as a
 * synchronous standby is away. A report with a transaction's id is watched like a local commit. After any other the
 * node looks again and again, ever less often, until the safety sweep will do.
 */
final class FeedWatch {

    static final Duration SAFETY_SWEEP = Duration.ofSeconds(30);

    private static final Logger log = LoggerFactory.getLogger(FeedWatch.class);
    private static final long UNSEEN_LOOK_NANOS = Duration.ofNanos(500_000).toNanos();
    /** What the last look found was most likely the reported commit, though it may have been another. */
    private static final long SEEN_LOOK_NANOS = Duration.ofMillis(20).toNanos();
    /** An external listener inserts pending rows for every event, so these reports are gathered. */
    private static final Duration CHANGE_DELAY = Duration.ofMillis(100);

    private static final int MAX_WATCHED = 1000;
    /** Fewer may be polls that came between a commit and its report. */
    private static final int MISSES_TO_WARN = 3;

    private final SequencerQueue queue;
    private final Duration pollInterval;
    private boolean live;
    private @Nullable Long publishedAt;
    private @Nullable Long changedAt;
    private boolean seenSinceReport;
    /** Whether the next poll may find events without the feed being at fault. */
    private boolean expectsEvents;

    private boolean missesEvents;
    private int misses;
    private boolean warned;

    FeedWatch(SequencerQueue queue, Duration pollInterval) {
        this.queue = queue;
        this.pollInterval = pollInterval;
    }

    /** Commits before the stream's start, or after its end, were missed. */
    synchronized void live(boolean now) {
        live = now;
        published();
        changed();
        queue.add(Task.POLL, Duration.ZERO);
    }

    synchronized void published() {
        publishedAt = System.nanoTime();
        seenSinceReport = false;
        queue.add(Task.SEQUENCE, Duration.ZERO);
        reported();
    }

    synchronized void published(long transaction) {
        if (queue.watching() < MAX_WATCHED) {
            queue.watch(transaction);
            reported();
        } else {
            published();
        }
    }

    synchronized void changed() {
        changedAt = System.nanoTime();
        queue.add(Task.POLL, CHANGE_DELAY);
    }

    /** Whether the feed reports every commit, so that the node need not look for them. */
    synchronized boolean reliable() {
        return live && !missesEvents;
    }

    /** The sequencer has looked for events, or has polled. */
    synchronized void looked(boolean foundEvents) {
        seenSinceReport |= foundEvents;
        if (publishedAt != null) {
            long since = System.nanoTime() - publishedAt;
            long wait = seenSinceReport ? Math.max(SEEN_LOOK_NANOS, since) : Math.max(UNSEEN_LOOK_NANOS, since / 2);
            publishedAt = again(Task.SEQUENCE, wait) ? publishedAt : null;
        }
    }

    /**
     * A feed can be live and blind: pointed at another server, or at a binlog that some sessions bypass. That shows as
     * events after a stretch with no report, and the node then polls until the next report.
     */
    synchronized void polled(boolean logGrew, boolean outboxHasEvents) {
        if (live && !expectsEvents && (logGrew || outboxHasEvents)) {
            missesEvents = true;
            if (++misses >= MISSES_TO_WARN && !warned) {
                warned = true;
                log.warn("The change feed is live, but does not report events that polling finds, so Waybill polls."
                        + " Check that it follows the same server and database as the pool, and that the publishers'"
                        + " sessions log their changes as rows.");
            }
        }
        expectsEvents = (expectsEvents && outboxHasEvents) || queue.watching() > 0;
        if (changedAt != null) {
            long wait = Math.max(CHANGE_DELAY.toNanos(), System.nanoTime() - changedAt);
            changedAt = again(Task.POLL, wait) ? changedAt : null;
        }
    }

    /** The poll moves on the cursors that want none of the new events, and notices a node that died among them. */
    private void reported() {
        expectsEvents = true;
        missesEvents = false;
        misses = 0;
        queue.add(Task.POLL, pollInterval);
    }

    private boolean again(Task task, long waitNanos) {
        boolean beforeSweep = waitNanos < SAFETY_SWEEP.toNanos() / 2;
        if (beforeSweep) {
            queue.add(task, Duration.ofNanos(waitNanos));
        }
        return beforeSweep;
    }
}
