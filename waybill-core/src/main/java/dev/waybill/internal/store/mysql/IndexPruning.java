package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.PruneStore.Batch;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Removes the blind index entries of events that are gone. */
record IndexPruning(MySqlDialect db) {

    /** The rows are locked first, so that the one snapshot that follows shows each of their events wherever it is. */
    Batch<Long> prune(Connection connection, int limit) throws SQLException {
        return db.transaction(connection, () -> {
            Instant before = db.sql(
                            "SELECT {time UTC_TIMESTAMP(6) - INTERVAL log_retention_ms * 1000 MICROSECOND} FROM waybill_installation WHERE id = 1")
                    .one(connection, row -> Columns.instant(row, 1));
            List<List<String>> old = db.sql("""
                    SELECT event_id, source, entry FROM waybill_blind_index FORCE INDEX (by_age) WHERE kept_from <= ?
                    ORDER BY kept_from LIMIT ? FOR UPDATE SKIP LOCKED""", before, limit).all(connection, IndexPruning::indexRow);
            if (old.isEmpty()) {
                return new Batch<Long>(0, null, false);
            }
            Set<List<String>> stored =
                    new HashSet<>(db.sql("""
                    SELECT event_id, source, entry FROM ?
                    WHERE (SELECT 1 FROM waybill_log l FORCE INDEX (by_id)
                           WHERE l.event_id = waybill_blind_index.event_id AND l.source = waybill_blind_index.source LIMIT 1) IS NOT NULL
                       OR (SELECT 1 FROM waybill_scheduled s WHERE s.event_id = waybill_blind_index.event_id AND s.source = waybill_blind_index.source) IS NOT NULL
                       OR (event_id, source) IN (SELECT o.event_id, o.source FROM waybill_outbox o)""", indexRows(old)).all(connection, IndexPruning::indexRow));
            query("UPDATE ? SET kept_from = ?", indexRows(stored), before.plus(Duration.ofHours(1)))
                    .execute(connection);
            int removed = db.sql(
                            "DELETE waybill_blind_index FROM ?",
                            indexRows(old.stream()
                                    .filter(row -> !stored.contains(row))
                                    .toList()))
                    .execute(connection);
            return new Batch<Long>(removed, null, old.size() == limit);
        });
    }

    private Sql indexRows(Collection<List<String>> rows) {
        return db.sql("""
                ? i STRAIGHT_JOIN waybill_blind_index FORCE INDEX (PRIMARY)
                  ON event_id = FROM_BASE64(i.a) AND source = FROM_BASE64(i.b) AND entry = FROM_BASE64(i.c)""", Lists.ofNames(rows, row -> row));
    }

    private static List<String> indexRow(ResultSet row) throws SQLException {
        return List.of(Columns.text(row, 1), Columns.text(row, 2), Columns.text(row, 3));
    }
}
