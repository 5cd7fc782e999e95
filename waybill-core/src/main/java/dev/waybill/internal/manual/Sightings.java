package dev.waybill.internal.manual;

import dev.waybill.internal.publish.Publisher;
import dev.waybill.internal.store.ManualStore;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.tenancy.HomeCheck;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The events as the test's thread should see them: with those of its own transaction, if it is in one. */
record Sightings(Tables tables, ManualStore store, Publisher publisher, HomeCheck home) {

    /** What MySQL answers on another server, or to a user of another database. */
    private static final Set<String> OUT_OF_REACH = Set.of("42S02", "42000");

    List<StoredEvent> published() {
        tables.sequence();
        List<StoredEvent> committed = tables.read(store::log);
        if (transactionHere() == null) {
            return committed;
        }
        // An old snapshot still shows in the outbox what has since moved to the log.
        Map<List<String>, StoredEvent> all = new LinkedHashMap<>();
        for (List<StoredEvent> events : List.of(committed, read(store::outbox))) {
            events.forEach(event -> all.putIfAbsent(List.of(event.source(), event.id()), event));
        }
        return List.copyOf(all.values());
    }

    List<StoredEvent> scheduled() {
        tables.sequence();
        return read(store::scheduled);
    }

    /** The connection of the framework's transaction that this thread is in, or null. */
    @Nullable
    Connection transaction() {
        try {
            return publisher.currentConnection();
        } catch (SQLException e) {
            throw tables.failure(e);
        }
    }

    /** Null too if it is in another of the node's databases. */
    private @Nullable Connection transactionHere() {
        Connection open = transaction();
        try {
            return open != null && home.leadsHome(open) ? open : null;
        } catch (SQLException e) {
            if (OUT_OF_REACH.contains(String.valueOf(e.getSQLState()))) {
                return null;
            }
            throw tables.failure(e);
        }
    }

    private List<StoredEvent> read(Tables.Query<List<StoredEvent>> query) {
        Connection open = transactionHere();
        try {
            return open == null ? tables.read(query) : query.run(open);
        } catch (SQLException e) {
            throw tables.failure(e);
        }
    }
}
