package dev.waybill.internal.sequence;

import dev.waybill.internal.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;

/** A publish-only node's role: once its transactions have ended, it wakes the nodes that deliver. */
public final class Announcer extends Role {

    /** Each message is a transaction, and wakes every node. After a burst they are spaced, and each stands for more. */
    private static final long SPACING_NANOS = Duration.ofMillis(4).toNanos();

    private static final int BURST = 10;

    private final LogStore store;
    private final Messages messages;
    private int unannounced;
    private long nextMessageAt = System.nanoTime() - BURST * SPACING_NANOS;

    public Announcer(LogStore store, SequencerQueue queue, Messages messages) {
        super(queue);
        this.store = store;
        this.messages = messages;
    }

    @Override
    void pass(Connection connection) throws SQLException {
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
            queue.rest(SequencerQueue.Task.PASS, Duration.ofNanos(Math.max(0, wait)));
        }
        unannounced = 0;
    }

    /** It has no lanes to find work for. Asking something of the database shows whether an outage is over. */
    @Override
    void poll(Connection connection) throws SQLException {
        store.stillOpen(connection, Set.of());
    }

    @Override
    void publishDue(Connection connection) {
        throw new IllegalStateException("Only a node that sequences puts this on its queue.");
    }

    @Override
    boolean delivers() {
        return false;
    }
}
