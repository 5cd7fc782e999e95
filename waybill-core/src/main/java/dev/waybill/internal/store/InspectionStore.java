package dev.waybill.internal.store;

import dev.waybill.EventSummary;
import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What operators read. It takes no locks, and its work is bounded however large the log is. */
public record InspectionStore(Dialect db, TenantFilter whose) {

    private static final int MAX_SCANNED = 100_000;

    /** Where an event can be on its way to a subscription. */
    public enum Place {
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

    /** Begins a read-only transaction with one snapshot, in which the other calls are made. */
    public void begin(Connection connection) throws SQLException {
        db.beginSnapshot(connection);
    }

    /** The tenant is the one whose pauses count as its subscriptions', or null. */
    public Status status(Connection connection, @Nullable String tenant) throws SQLException {
        return new StatusReader(db, connection, whose).read(tenant);
    }

    public Trace traceId(Connection connection, String id, int limit) throws SQLException {
        return new TraceReader(db, connection, whose).read(id, null, Long.MAX_VALUE, limit);
    }

    public Trace traceKey(Connection connection, String key, long before, int limit) throws SQLException {
        return new TraceReader(db, connection, whose).read(null, key, before, limit);
    }

    public Operations.Queued queued(Connection connection, int subscription, long after, int limit)
            throws SQLException {
        Cursors cursors = Cursors.of(db, connection, subscription).of(whose);
        HistoryStore history = new HistoryStore(db);
        long from = Math.max(cursors.hindmost(), after);
        long through = from + MAX_SCANNED / cursors.lanes().size();
        Wants wants = Wants.of(db, connection, subscription);
        Sql owed = Sql.of("? AND ? AND ?", whose.admitting(db), cursors.ahead(db), wants.owed());
        List<Long> positions = new ArrayList<>(history.positions(connection, from, through, owed, limit));
        positions.addAll(db.sql("""
                SELECT position FROM waybill_pending p
                WHERE subscription_id = ? AND position > ? AND position <= ? AND ? ORDER BY position LIMIT ?""", subscription, after, through, whose.admittingPending(), limit)
                .numbers(connection));
        List<EventSummary> events = history.summaries(connection, positions, limit);
        long reached = events.size() == limit ? events.get(limit - 1).position() : through;
        return reached < history.head(connection)
                ? new Reports.Owed(events, reached, List.of())
                : new Reports.Owed(events, 0, inOutbox(connection, wants, limit));
    }

    /**
     * Some events in one place that a subscription has yet to apply and that match one of the patterns: the oldest of each
     * type, then the second oldest of each, and so on.
     *
     * @param scan how many rows to look at, from the front of the place, before they are filtered by type
     */
    public List<PayloadStore.Row> owed(
            Connection connection, int subscription, List<String> patterns, Place place, int scan, int limit)
            throws SQLException {
        Sql scanned = switch (place) {
            case PENDING -> pending(subscription, scan / 3);
            case LOG -> log(connection, subscription, scan);
            case OUTBOX -> db.sql("""
                    SELECT seq AS n, type FROM (
                        SELECT seq, type, incoming FROM waybill_outbox
                        WHERE seq > (SELECT low_water FROM waybill_sequencer WHERE id = 1) ORDER BY seq LIMIT ?
                    ) o WHERE incoming = FALSE OR (SELECT wants_incoming FROM waybill_subscription WHERE id = ?)""", scan, subscription);
            case SCHEDULED ->
                db.sql("SELECT seq AS n, type FROM waybill_scheduled {index by_seq} ORDER BY seq LIMIT ?", scan);
        };
        Query query = db.sql(
                """
                SELECT n, e.event_id, e.source, chosen.type FROM (
                    SELECT n, type, ROW_NUMBER() OVER (PARTITION BY type ORDER BY n) AS age_rank
                    FROM (?) scanned WHERE ? ORDER BY age_rank, n LIMIT ?
                ) chosen {join} ? e ON e.? = n ORDER BY age_rank, n""",
                scanned,
                Sql.matches("type", patterns),
                limit,
                db.sql(place.table.sqlName()),
                Sql.of(place.table.number()));
        return query.all(connection, place.table::row);
    }

    public Optional<StoredEvent> event(Connection connection, long position) throws SQLException {
        return db.sql(
                        "SELECT " + Columns.EVENT + " FROM waybill_log l WHERE position = ? AND ? AND ?",
                        position,
                        HistoryStore.NOT_REMOVED,
                        whose.admitting(db))
                .first(connection, row -> Columns.event(row, position, 1));
    }

    private List<EventSummary> inOutbox(Connection connection, Wants wants, int limit) throws SQLException {
        Query query = db.sql("""
                SELECT 0, l.event_id, l.source, {text l.type}, l.key, l.key_version, {time l.occurred_at}
                FROM waybill_outbox l WHERE seq < (SELECT MIN(seq) FROM waybill_outbox) + ? AND ? AND ?
                ORDER BY seq LIMIT ?""", MAX_SCANNED, wants.type(), whose.admitting(db), limit);
        return query.all(connection, row -> Columns.summary(row, 1));
    }

    /** No one index has all of a subscription's rows. */
    private Sql pending(int subscription, int each) {
        return db.sql("""
                (SELECT position AS n, type FROM waybill_pending {index by_state}
                 WHERE subscription_id = ? AND state = 'failed' ORDER BY position LIMIT ?)
                UNION ALL
                (SELECT position, type FROM waybill_pending {index by_due}
                 WHERE subscription_id = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT ?)
                UNION ALL
                (SELECT position, type FROM waybill_pending {index by_state} WHERE subscription_id = ? AND {waiting} LIMIT ?)""", subscription, each, subscription, each, subscription, each);
    }

    /** Each lane has a stretch of its own, since one may be far behind the others. */
    private Sql log(Connection connection, int subscription, int scan) throws SQLException {
        List<Cursors.Lane> lanes = Cursors.of(db, connection, subscription).lanes();
        Sql owed = Wants.of(db, connection, subscription).owed();
        return lanes.isEmpty()
                ? Sql.of("SELECT 0 AS n, '' AS type")
                : Sql.join(
                        " UNION ALL ",
                        lanes,
                        lane -> db.sql(
                                """
                SELECT l.position AS n, {text l.type} AS type FROM waybill_log l {index PRIMARY}
                WHERE l.position > ? AND l.position <= ? AND ? AND ?""", lane.position(), lane.position() + scan / lanes.size(), lane.owns(db), owed));
    }
}
