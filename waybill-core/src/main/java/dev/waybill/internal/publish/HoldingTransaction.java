package dev.waybill.internal.publish;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Appended;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that can keep events back until just before its commit, so that it locks their keys last. The database
 * counts them, which is how a rollback to a savepoint drops those that were published after it.
 */
public abstract class HoldingTransaction extends LentTransaction {

    /** One entry for each that the database counts: an event, or an empty one where all before it were written. */
    private final List<Optional<OutgoingEvent>> held = new ArrayList<>();

    private final Set<List<String>> ownIds = new HashSet<>();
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
        if (!later.isEmpty()) {
            if (later.stream().anyMatch(event -> holds(event.source(), event.id()))) {
                catchUp();
            }
            write(later);
        }
        if (later.size() < events.size()) {
            keepFirst(tally(events.size() - later.size()));
            for (OutgoingEvent event : events) {
                if (!event.isScheduled()) {
                    held.add(Optional.of(event));
                    if (event.ownId()) {
                        ownIds.add(List.of(event.source(), event.id()));
                    }
                }
            }
        }
    }

    final boolean isHolding() {
        return !held.isEmpty();
    }

    final Appended write(List<OutgoingEvent> events) throws SQLException {
        Appended appended = publisher.append(owned, events);
        ticket = appended.ticket();
        return appended;
    }

    @Override
    final Appended acceptNow(List<OutgoingEvent> events) throws SQLException {
        catchUp();
        return write(events);
    }

    /** Whether an event under this id of its publisher's has been kept back. */
    final boolean holds(String source, String id) {
        return ownIds.contains(List.of(source, id));
    }

    /** Writes the events that were kept back, ahead of something that must not overtake them. */
    final void catchUp() throws SQLException {
        if (isHolding()) {
            keepFirst(tally(0));
            if (writeUnwritten()) {
                // Counted, so that they are written again if a rollback to a savepoint takes this write back.
                tally(1);
                held.add(Optional.empty());
            }
        }
    }

    /** Throws if users' code tried to end the transaction, and otherwise writes the events that were kept back. */
    public final void writeHeld() throws SQLException {
        lent.rethrowRefusal();
        if (isHolding()) {
            keepFirst(finalTally());
            writeUnwritten();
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

    private boolean writeUnwritten() throws SQLException {
        List<OutgoingEvent> unwritten = held.subList(held.lastIndexOf(Optional.empty()) + 1, held.size()).stream()
                .map(Optional::orElseThrow)
                .toList();
        if (!unwritten.isEmpty()) {
            write(unwritten);
        }
        return !unwritten.isEmpty();
    }

    private void keepFirst(int count) {
        held.subList(Math.min(count, held.size()), held.size()).clear();
    }
}
