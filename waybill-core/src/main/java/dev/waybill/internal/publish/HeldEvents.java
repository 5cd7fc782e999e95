package dev.waybill.internal.publish;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The events that a transaction keeps back in memory. The database keeps a tally of them, which is how a rollback to a
 * savepoint drops those that were published after it.
 */
final class HeldEvents {

    private final PublishStore store;
    private final Connection connection;
    private final boolean listener;

    /** One entry for each that the database counts: an event, or an empty one where all before it were written. */
    private final List<Optional<OutgoingEvent>> entries = new ArrayList<>();

    private final Set<List<String>> ownIds = new HashSet<>();
    private String tallyName = "";

    /** A listener's tally is kept with its lane. Any other needs a name. */
    HeldEvents(PublishStore store, Connection connection, boolean listener) {
        this.store = store;
        this.connection = connection;
        this.listener = listener;
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Whether an event under this id of its publisher's has been kept back. */
    boolean contains(String source, String id) {
        return ownIds.contains(Arrays.asList(source, id));
    }

    void add(List<OutgoingEvent> events) throws SQLException {
        keepFirst(tally(events.size()));
        for (OutgoingEvent event : events) {
            entries.add(Optional.of(event));
            if (event.ownId()) {
                ownIds.add(Arrays.asList(event.source(), event.id()));
            }
        }
    }

    /** Those that are neither written nor rolled back. */
    List<OutgoingEvent> unwritten() throws SQLException {
        return isEmpty() ? List.of() : unwrittenAmong(tally(0));
    }

    /** The write is counted too, so that they are unwritten again if a rollback to a savepoint takes it back. */
    void markWritten() throws SQLException {
        tally(1);
        entries.add(Optional.empty());
    }

    /** Like {@link #unwritten}, for the last time. */
    List<OutgoingEvent> drain() throws SQLException {
        if (isEmpty()) {
            return List.of();
        }
        List<OutgoingEvent> unwritten = unwrittenAmong(listener ? tally(0) : store.endTally(connection, tallyName));
        entries.clear();
        return unwritten;
    }

    private List<OutgoingEvent> unwrittenAmong(int counted) {
        keepFirst(counted);
        return entries.subList(entries.lastIndexOf(Optional.empty()) + 1, entries.size()).stream()
                .map(Optional::orElseThrow)
                .toList();
    }

    private int tally(int more) throws SQLException {
        if (listener) {
            return store.tally(connection, null, more);
        }
        if (tallyName.isEmpty()) {
            tallyName = UUID.randomUUID().toString();
        }
        return store.tally(connection, tallyName, more);
    }

    private void keepFirst(int count) {
        entries.subList(Math.min(count, entries.size()), entries.size()).clear();
    }
}
