package dev.waybill.internal.sequence;

import dev.waybill.internal.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;

/** Stands in for the sequencer on a publish-only node. Once its transactions have ended, it wakes the other nodes. */
public final class Announcer implements SequencerLoop.Tasks {

    /** Each message is a transaction, and wakes every node. After a burst they are spaced, and each stands for more. */
    private static final long SPACING_NANOS = Duration.ofMillis(4).toNanos();

    private static final int BURST = 10;

    private final LogStore store;
    private final SequencerQueue queue;
    private final Messages messages;
    private int unannounced;
    private long nextMessageAt = System.nanoTime() - BURST * SPACING_NANOS;

    public Announcer(LogStore store, SequencerQueue queue, Messages messages) {
        this.store = store;
        this.queue = queue;
        this.messages = messages;
    }

    @Override
    public void sequence(Connection connection) throws SQLException {
        SequencerQueue.Published published = queue.takePublished();
        unannounced += published.commits();
        Set<Long> open = published.tickets().isEmpty() ? Set.of() : store.stillOpen(connection, published.tickets());
        unannounced += published.tickets().size() - open.size();
        queue.looked(published, open);
        if (unannounced > 0) {
            store.send(connection, messages.events());
            long now = System.nanoTime();
            long wait = Math.max(nextMessageAt - now, -BURST * SPACING_NANOS) + SPACING_NANOS;
            nextMessageAt = now + wait;
            queue.rest(SequencerQueue.Task.SEQUENCE, Duration.ofNanos(Math.max(0, wait)));
        }
        unannounced = 0;
    }

    /** It has no lanes to find work for. Asking something of the database shows whether an outage is over. */
    @Override
    public void poll(Connection connection) throws SQLException {
        store.stillOpen(connection, Set.of());
    }

    @Override
    public boolean delivers() {
        return false;
    }
}
