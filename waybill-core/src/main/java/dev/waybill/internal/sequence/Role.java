package dev.waybill.internal.sequence;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** What the pump does on this kind of node. */
public abstract class Role {

    /** After a pass that found this many events, the next one waits a little, and so takes more for one commit. */
    private static final int BUSY = 3;

    private static final long LEAST_REST_NANOS = Duration.ofMillis(4).toNanos();
    private static final long MOST_REST_NANOS = Duration.ofMillis(20).toNanos();
    private static final int REST_PER_WORK = 4;

    final SequencerQueue queue;

    Role(SequencerQueue queue) {
        this.queue = queue;
    }

    abstract void pass(Connection connection) throws SQLException;

    abstract void poll(Connection connection) throws SQLException;

    abstract void publishDue(Connection connection) throws SQLException;

    /** Whether this node may have work that the others think is in hand. */
    abstract boolean delivers();

    /** A pass that took long shows a database with no time to spare, which fewer and larger passes relieve. */
    final void paceAfter(int events, Duration took) {
        long rest = Math.max(LEAST_REST_NANOS, Math.min(MOST_REST_NANOS, REST_PER_WORK * took.toNanos()));
        queue.rest(SequencerQueue.Task.PASS, Duration.ofNanos(events >= BUSY ? rest : 0));
    }
}
