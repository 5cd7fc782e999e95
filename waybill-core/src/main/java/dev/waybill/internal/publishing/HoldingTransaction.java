package dev.waybill.internal.publishing;

import dev.waybill.internal.store.OutgoingEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that can keep events back until just before its commit, so that it locks their keys last. The database
 * counts them, which is how a rollback to a savepoint drops those that were published after it.
 */
public abstract class HoldingTransaction extends LentTransaction {

    private final List<OutgoingEvent> held = new ArrayList<>();
    private @Nullable Long ticket;

    HoldingTransaction(Publisher publisher, Connection owned) {
        super(publisher, owned);
    }

    /** Adds to the database's count, and returns it as it was. */
    abstract int tally(int more) throws SQLException;

    /** The count, for the last time. */
    abstract int finalTally() throws SQLException;

    final void hold(List<OutgoingEvent> events) throws SQLException {
        // Scheduling takes no key, and the caller may go on to cancel.
        List<OutgoingEvent> later =
                events.stream().filter(OutgoingEvent::isScheduled).toList();
        write(later);
        if (later.size() < events.size()) {
            keepFirst(tally(events.size() - later.size()));
            events.stream().filter(event -> !event.isScheduled()).forEach(held::add);
        }
    }

    final boolean isHolding() {
        return !held.isEmpty();
    }

    final void write(List<OutgoingEvent> events) throws SQLException {
        if (!events.isEmpty()) {
            ticket = publisher.append(owned, events);
        }
    }

    /** Throws if users' code tried to end the transaction, and otherwise writes the events that were kept back. */
    public final void writeHeld() throws SQLException {
        lent.rethrowRefusal();
        if (isHolding()) {
            keepFirst(finalTally());
            write(held);
            held.clear();
        }
    }

    /** Starts the delivery of its events. Without a confirmation, the server may still be committing. */
    public final void afterCommit(boolean confirmed) {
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
        held.subList(Math.min(count, held.size()), held.size()).clear();
    }
}
