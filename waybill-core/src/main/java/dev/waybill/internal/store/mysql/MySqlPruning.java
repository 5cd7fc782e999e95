package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.DeliveryLog;
import dev.waybill.internal.store.PruneStore;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** It shares a lock with registration and replay, which move cursors back, and with other nodes' pruning. */
record MySqlPruning(MySqlDialect db) implements PruneStore {
    private static final long MAX_BYTES = 32 << 20;

    private record Old(long position, Instant sequencedAt, int size, boolean old, boolean pending) {}

    private record Claim(List<String> identity, Instant claimedAt) {}

    /** Events that are pending stay, and a later walk from 0 gets them. */
    @Override
    public Optional<Batch<Long>> log(Connection connection, @Nullable Long after, int limit) throws SQLException {
        return db.transaction(connection, () -> {
            if (!db.tryLock(connection, "registry")) {
                return Optional.empty();
            }
            List<Old> old = passed(connection, after, limit).stream()
                    .takeWhile(Old::old)
                    .toList();
            if (old.isEmpty()) {
                return Optional.of(new Batch<Long>(0, null, false));
            }
            List<Old> batch = Portions.of(old, limit, Old::size, MAX_BYTES).get(0);
            Old last = batch.get(batch.size() - 1);
            List<Long> unneeded = batch.stream()
                    .filter(event -> !event.pending())
                    .map(Old::position)
                    .toList();
            int removed = db.sql("""
                    DELETE waybill_log FROM ? i STRAIGHT_JOIN waybill_log FORCE INDEX (PRIMARY) ON position = i.n""", Lists.ofNumbers(unneeded)).execute(connection);
            db.sql("""
                    UPDATE waybill_installation SET pruned_through = ?, pruned_until = ?
                    WHERE id = 1 AND pruned_through < ?""", last.position(), last.sequencedAt(), last.position()).execute(connection);
            return Optional.of(new Batch<>(removed, last.position(), old.size() == limit || batch.size() < old.size()));
        });
    }

    /** The cursors are read first, so an event on its way from one to the pending table is seen in one or the other. */
    private List<Old> passed(Connection connection, @Nullable Long after, int limit) throws SQLException {
        record Bounds(long prunedThrough, long passed, Instant before) {}
        Bounds bounds =
                db.sql("""
                        SELECT pruned_through,
                               COALESCE((SELECT MIN(position) FROM waybill_cursor), (SELECT MAX(position) FROM waybill_log)), {time UTC_TIMESTAMP(6) - INTERVAL log_retention_ms * 1000 MICROSECOND}
                        FROM waybill_installation WHERE id = 1""").one(connection, row -> new Bounds(row.getLong(1), row.getLong(2), Columns.instant(row, 3)));
        return db.sql(
                        """
                        SELECT position, {time sequenced_at}, size, sequenced_at <= ?,
                               (SELECT 1 FROM waybill_pending WHERE position = l.position LIMIT 1) IS NOT NULL OR ?
                        FROM waybill_log l FORCE INDEX (PRIMARY) WHERE position > ? AND position <= ?
                        ORDER BY position LIMIT ?""",
                        bounds.before(),
                        db.sql(DeliveryLog.IS_OWED),
                        after == null ? bounds.prunedThrough() : after,
                        bounds.passed(),
                        limit)
                .all(
                        connection,
                        row -> new Old(
                                row.getLong(1),
                                Columns.instant(row, 2),
                                row.getInt(3),
                                row.getBoolean(4),
                                row.getBoolean(5)));
    }

    /** None goes whose event is scheduled, or in the log, where a replay or a retry could meet it. */
    @Override
    public Optional<Batch<Instant>> claims(Connection connection, @Nullable Instant from, int limit)
            throws SQLException {
        return db.transaction(connection, () -> {
            if (!db.tryLock(connection, "registry")) {
                return Optional.empty();
            }
            PrunedClaims pruned = new PrunedClaims(db);
            pruned.mergeRested(connection, limit);
            Instant before = claimsNeededFrom(connection);
            List<Claim> old = db.sql("""
                            SELECT consumer, source, event_id, {time claimed_at} FROM waybill_claim c FORCE INDEX (by_age)
                            WHERE claimed_at >= ? AND claimed_at < ?
                              AND (SELECT 1 FROM waybill_log l FORCE INDEX (by_id)
                                   WHERE l.event_id = c.event_id AND l.source = c.source LIMIT 1) IS NULL
                              AND (SELECT 1 FROM waybill_scheduled s
                                   WHERE s.event_id = c.event_id AND s.source = c.source) IS NULL
                            ORDER BY claimed_at LIMIT ?""", from == null ? Instant.EPOCH : from, before, limit)
                    .all(connection, MySqlPruning::claim);
            if (old.isEmpty()) {
                return Optional.of(new Batch<Instant>(0, null, false));
            }
            // A business transaction may be repeating one of these ids. Waiting for it could make it a deadlock victim.
            List<Claim> free = db.sql(
                            "SELECT consumer, source, event_id, {time claimed_at} FROM ? WHERE claimed_at < ? FOR UPDATE SKIP LOCKED",
                            rowsOf(old),
                            before)
                    .all(connection, MySqlPruning::claim);
            pruned.remember(connection, rowsOf(free));
            int removed = db.sql("DELETE waybill_claim FROM ?", rowsOf(free)).execute(connection);
            return Optional.of(
                    new Batch<>(removed, old.get(old.size() - 1).claimedAt(), old.size() == limit && removed > 0));
        });
    }

    @Override
    public Batch<Long> indexEntries(Connection connection, int limit) throws SQLException {
        return new IndexPruning(db).prune(connection, limit);
    }

    /** Stopping at the log's oldest event spares a look at every claim that the log still protects. */
    private Instant claimsNeededFrom(Connection connection) throws SQLException {
        long prunedThrough = db.sql("SELECT pruned_through FROM waybill_installation WHERE id = 1")
                .number(connection);
        return db.sql("""
                        SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', LEAST(
                            UTC_TIMESTAMP(6) - INTERVAL claim_retention_ms * 1000 MICROSECOND,
                            COALESCE((SELECT sequenced_at FROM waybill_log WHERE position > ? ORDER BY position LIMIT 1),
                                     UTC_TIMESTAMP(6))))
                        FROM waybill_installation WHERE id = 1""", prunedThrough).one(connection, row -> Columns.instant(row, 1));
    }

    private Sql rowsOf(List<Claim> claims) {
        return db.sql("""
                ? i STRAIGHT_JOIN waybill_claim FORCE INDEX (PRIMARY)
                  ON consumer = FROM_BASE64(i.a) AND source = FROM_BASE64(i.b) AND event_id = FROM_BASE64(i.c)""", Lists.ofNames(claims, Claim::identity));
    }

    private static Claim claim(ResultSet row) throws SQLException {
        return new Claim(
                List.of(Columns.text(row, 1), Columns.text(row, 2), Columns.text(row, 3)), Columns.instant(row, 4));
    }
}
