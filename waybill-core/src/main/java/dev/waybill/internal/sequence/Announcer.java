package dev.waybill.internal.sequence;

import dev.waybill.internal.store.LogStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;

/** A publish-only node's role: once its transactions have ended, it wakes the nodes that deliver. */
public final class Announcer extends Role {

    private final LogStore store;
    private final Messages messages;
    private int unannounced;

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
        }
        paceAfter(unannounced, Duration.ZERO);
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
