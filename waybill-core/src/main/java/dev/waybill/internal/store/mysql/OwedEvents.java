package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.InspectionStore.Place;
import dev.waybill.internal.store.PayloadStore.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Samples of what a subscription has yet to apply. Each scan is cut off before its rows are filtered by type. */
record OwedEvents(Namespace namespace) {
    private static final List<String> STATES = List.of("'due'", "'running'", "'waiting'", "'failed'");

    private record Lane(long position, int firstBucket, int lastBucket) {}

    List<Row> sample(Connection connection, int subscription, List<String> patterns, Place place, int scan, int limit)
            throws SQLException {
        Sql rows = switch (place) {
            case PENDING -> pending(subscription, scan);
            case LOG -> log(connection, subscription, scan);
            case OUTBOX -> outbox(subscription, scan);
            case SCHEDULED ->
                namespace.sql(
                        "SELECT seq AS n, type FROM waybill_scheduled FORCE INDEX (by_seq) ORDER BY seq LIMIT ?", scan);
        };
        Sql named = namespace.sql(
                switch (place.table) {
                    case LOG -> "waybill_log e ON e.position = n";
                    case OUTBOX -> "waybill_outbox e ON e.seq = n";
                    case SCHEDULED -> "waybill_scheduled e FORCE INDEX (by_seq) ON e.seq = n";
                });
        return Sql.of("""
                        SELECT n, e.event_id, e.source, chosen.type FROM (
                            SELECT n, type, ROW_NUMBER() OVER (PARTITION BY type ORDER BY n) AS age_rank
                            FROM (?) scanned WHERE ? ORDER BY age_rank, n LIMIT ?
                        ) chosen STRAIGHT_JOIN ? ORDER BY age_rank, n""", rows, Columns.matches("type", patterns), limit, named)
                .all(
                        connection,
                        row -> new Row(
                                place.table,
                                row.getLong(1),
                                Columns.text(row, 2),
                                Columns.text(row, 3),
                                Columns.text(row, 4)));
    }

    private Sql pending(int subscription, int scan) {
        return Sql.join(
                " UNION ALL ", STATES, state -> namespace.sql("""
                (SELECT position AS n, type FROM waybill_pending FORCE INDEX (by_state)
                 WHERE state = ? AND subscription_id = ? ORDER BY position LIMIT ?)""", Sql.of(state), subscription, scan / STATES.size()));
    }

    /** Each lane has a stretch of its own, since one may be far behind the others. */
    private Sql log(Connection connection, int subscription, int scan) throws SQLException {
        List<Lane> lanes = namespace
                .sql(
                        "SELECT position, first_bucket, last_bucket FROM waybill_cursor WHERE subscription_id = ?",
                        subscription)
                .all(connection, row -> new Lane(row.getLong(1), row.getInt(2), row.getInt(3)));
        Sql stretches = Sql.join(
                " OR ",
                lanes,
                lane -> Sql.of(
                        "l.position > ? AND l.position <= ? AND l.bucket BETWEEN ? AND ?",
                        lane.position(),
                        lane.position() + scan / lanes.size(),
                        lane.firstBucket(),
                        lane.lastBucket()));
        return namespace.sql(
                """
                SELECT l.position AS n, CAST(l.type AS BINARY) AS type FROM waybill_log l FORCE INDEX (PRIMARY)
                WHERE (?) AND ?""",
                lanes.isEmpty() ? Sql.of("FALSE") : stretches,
                Wants.of(namespace, connection, subscription).owed());
    }

    private Sql outbox(int subscription, int scan) {
        return namespace.sql("""
                SELECT seq AS n, type FROM (
                    SELECT seq, type, incoming FROM waybill_outbox
                    WHERE seq > (SELECT low_water FROM waybill_sequencer WHERE id = 1) ORDER BY seq LIMIT ?
                ) o WHERE NOT incoming OR (SELECT wants_incoming FROM waybill_subscription WHERE id = ?)""", scan, subscription);
    }
}
