package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.PruneStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class PostgresPruning implements PruneStore {

    private final Prepared log;
    private final Prepared claims;

    private final Prepared indexEntries;

    PostgresPruning(PostgresDialect db) {
        log = db.committing("SELECT o_removed, o_reached, o_more FROM waybill_prune_log(?::bigint, ?)");
        claims = db.committing("SELECT o_removed, o_reached FROM waybill_prune_claims(?::timestamptz, ?)");
        indexEntries = db.committing("""
                WITH cutoff AS (
                    SELECT now() - log_retention AS before FROM waybill_installation
                ), old AS MATERIALIZED (
                    SELECT ctid AS place,
                           EXISTS (SELECT FROM waybill_log l WHERE l.event_id = b.event_id AND l.source = b.source OFFSET 0)
                           OR EXISTS (SELECT FROM waybill_scheduled s WHERE s.event_id = b.event_id AND s.source = b.source OFFSET 0)
                           OR (event_id, source) IN (SELECT event_id, source FROM waybill_outbox) AS stored
                    FROM waybill_blind_index b WHERE kept_from <= (SELECT before FROM cutoff)
                    ORDER BY kept_from LIMIT ? FOR UPDATE SKIP LOCKED
                ), later AS (
                    UPDATE waybill_blind_index SET kept_from = (SELECT before FROM cutoff) + interval '1 hour'
                    WHERE ctid = ANY (ARRAY(SELECT place FROM old WHERE stored))
                ), gone AS (
                    DELETE FROM waybill_blind_index WHERE ctid = ANY (ARRAY(SELECT place FROM old WHERE NOT stored))
                )
                SELECT count(*) FILTER (WHERE NOT stored), count(*) FROM old""");
    }

    @Override
    public Optional<Batch<Long>> log(Connection connection, @Nullable Long after, int limit) throws SQLException {
        return log.with(after, limit)
                .first(connection, row -> new Batch<>(row.getInt(1), Columns.optionalLong(row, 2), row.getBoolean(3)));
    }

    @Override
    public Optional<Batch<Instant>> claims(Connection connection, @Nullable Instant from, int limit)
            throws SQLException {
        return claims.with(from, limit)
                .first(
                        connection,
                        row -> new Batch<>(row.getInt(1), Columns.optionalInstant(row, 2), row.getInt(1) == limit));
    }

    @Override
    public Batch<Long> indexEntries(Connection connection, int limit) throws SQLException {
        return indexEntries
                .with(limit)
                .one(connection, row -> new Batch<>(row.getInt(1), null, row.getInt(2) == limit));
    }
}
