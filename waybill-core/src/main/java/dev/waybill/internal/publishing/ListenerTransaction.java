package dev.waybill.internal.publishing;

import dev.waybill.internal.store.OutgoingEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A listener's transaction. It keeps follow-up events back until just before the commit, so that a slow listener holds
 * no key. The database counts them, which is how a rollback to a savepoint drops those that were published after it.
 */
public final class ListenerTransaction extends LentTransaction {

    private final List<OutgoingEvent> followUps = new ArrayList<>();
    private @Nullable Long ticket;

    ListenerTransaction(Publisher publisher, Connection owned) {
        super(publisher, owned);
    }

    @Override
    void accept(List<OutgoingEvent> events) throws SQLException {
        // Scheduling takes no key, and the listener may go on to cancel.
        List<OutgoingEvent> later =
                events.stream().filter(OutgoingEvent::isScheduled).toList();
        if (!later.isEmpty()) {
            ticket = publisher.append(owned, later);
        }
        keepFirst(publisher.store.tally(owned, events.size() - later.size()));
        events.stream().filter(event -> !event.isScheduled()).forEach(followUps::add);
    }

    /** Throws if the listener tried to end the transaction, and otherwise writes its events. */
    public void beforeCommit() throws SQLException {
        lent.rethrowRefusal();
        if (!followUps.isEmpty()) {
            keepFirst(publisher.store.tally(owned, 0));
        }
        if (!followUps.isEmpty()) {
            ticket = publisher.append(owned, followUps);
        }
    }

    /** Starts the delivery of the follow-up events. Without a confirmation, the server may still be committing. */
    public void afterCommit(boolean confirmed) {
        if (ticket == null) {
            return;
        }
        if (confirmed) {
            publisher.signals.committed();
        } else {
            publisher.signals.watch(ticket);
        }
    }

    private void keepFirst(int count) {
        followUps.subList(count, followUps.size()).clear();
    }
}
