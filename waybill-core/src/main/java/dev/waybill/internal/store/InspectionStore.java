package dev.waybill.internal.store;

import dev.waybill.Operations.Action;
import dev.waybill.Operations.Queued;
import dev.waybill.Status;
import dev.waybill.Trace;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What operators read. It takes no locks, and its work is bounded however large the log is. */
public interface InspectionStore {

    /** Begins a read-only transaction with one snapshot, in which the other calls are made. */
    void begin(Connection connection) throws SQLException;

    HistoryStore history();

    Status status(Connection connection) throws SQLException;

    Trace traceId(Connection connection, String id, int limit) throws SQLException;

    Trace traceKey(Connection connection, String key, long before, int limit) throws SQLException;

    Queued queued(Connection connection, int subscription, long after, int limit) throws SQLException;

    /**
     * Some events in one place that a subscription has yet to apply and that match one of the patterns: the oldest of each
     * type, then the second oldest of each, and so on.
     *
     * @param scan how many rows to look at, from the front of the place
     */
    List<PayloadStore.Row> owed(
            Connection connection, int subscription, List<String> patterns, Place place, int scan, int limit)
            throws SQLException;

    Optional<StoredEvent> event(Connection connection, long position) throws SQLException;

    List<Action> actions(Connection connection, long before, int limit) throws SQLException;

    /** Where an event can be on its way to a subscription. */
    enum Place {
        PENDING(PayloadStore.Table.LOG),
        /** Ahead of its lane's cursor. */
        LOG(PayloadStore.Table.LOG),
        OUTBOX(PayloadStore.Table.OUTBOX),
        SCHEDULED(PayloadStore.Table.SCHEDULED);

        public final PayloadStore.Table table;

        Place(PayloadStore.Table table) {
            this.table = table;
        }
    }
}
