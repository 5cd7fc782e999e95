package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.InboxStore.By;
import dev.waybill.internal.store.VersionStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

record MySqlVersions(Namespace namespace) implements VersionStore {

    @Override
    public Map<VersionKey, Latest> lock(Connection connection, List<VersionKey> keys) throws SQLException {
        Map<VersionKey, Latest> found = new HashMap<>();
        for (List<VersionKey> portion : Lists.portions(keys)) {
            Sql rows = Sql.join(", ", portion, key -> Sql.of("(?, ?)", key.consumer(), key.key()));
            namespace.sql("""
                    INSERT INTO waybill_accepted_version (consumer, `key`) VALUES ?
                    ON DUPLICATE KEY UPDATE version = version""", rows).execute(connection);
            namespace
                    .sql(
                            """
                    SELECT consumer, `key`, version, ?, ? FROM ? i STRAIGHT_JOIN waybill_accepted_version FORCE INDEX (PRIMARY)
                      ON consumer = FROM_BASE64(i.a) AND `key` = FROM_BASE64(i.b)
                    WHERE version IS NOT NULL""",
                            Columns.micros("IF(timed_version = version, occurred_at, NULL)"),
                            Columns.micros("restarted_at"),
                            Lists.ofNames(portion, key -> List.of(key.consumer(), key.key())))
                    .all(
                            connection,
                            row -> Map.entry(
                                    new VersionKey(Columns.text(row, 1), Columns.text(row, 2)),
                                    new Latest(
                                            row.getLong(3),
                                            Columns.optionalInstant(row, 4),
                                            Columns.optionalInstant(row, 5))))
                    .forEach(row -> found.put(row.getKey(), row.getValue()));
        }
        return found;
    }

    @Override
    public void save(Connection connection, Map<VersionKey, Latest> keys) throws SQLException {
        for (List<Map.Entry<VersionKey, Latest>> portion : Lists.portions(List.copyOf(keys.entrySet()))) {
            Sql rows = Sql.join(", ", portion, row -> {
                VersionKey key = row.getKey();
                Latest latest = row.getValue();
                return Sql.of(
                        "(?, ?, ?, ?, ?)",
                        key.consumer(),
                        key.key(),
                        latest.version(),
                        latest.time(),
                        latest.restartedAt());
            });
            namespace.sql("""
                    INSERT INTO waybill_accepted_version (consumer, `key`, version, occurred_at, restarted_at) VALUES ?
                    ON DUPLICATE KEY UPDATE version = VALUES(version), timed_version = VALUES(version),
                        occurred_at = VALUES(occurred_at), restarted_at = VALUES(restarted_at)""", rows).execute(connection);
        }
    }

    @Override
    public Optional<Instant> timeOf(Connection connection, String source, String key, long version)
            throws SQLException {
        Sql event = Sql.of("`key` = ? AND source = ? AND sender_version = ?", key, source, version);
        return namespace
                .sql("""
                SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', COALESCE(
                    (SELECT occurred_at FROM waybill_log FORCE INDEX (by_key) WHERE ? ORDER BY position DESC LIMIT 1),
                    (SELECT MAX(occurred_at) FROM waybill_outbox WHERE ?),
                    pruned_until))
                FROM waybill_installation""", event, event)
                .one(connection, row -> Optional.ofNullable(Columns.optionalInstant(row, 1)));
    }

    @Override
    public void recordDrops(Connection connection, List<Drop> drops) throws SQLException {
        for (List<Drop> portion : Lists.portions(drops)) {
            Sql rows = Sql.join(
                    ", ",
                    portion,
                    drop -> Sql.of(
                            "(?, ?, ?, ?, ?, ?, ?, ?)",
                            drop.inbox(),
                            drop.message().source(),
                            drop.message().id(),
                            drop.message().type(),
                            drop.message().key(),
                            drop.reason(),
                            drop.message().time(),
                            drop.at()));
            namespace.sql("""
                    INSERT INTO waybill_stale (inbox, source, event_id, type, `key`, reason, occurred_at, dropped_at) VALUES ?""", rows).execute(connection);
        }
    }

    @Override
    public List<Drop> drops(Connection connection, By by, String value, int limit) throws SQLException {
        return namespace
                .sql(
                        """
                SELECT inbox, ?, reason, 0, event_id, source, type, `key`, 0, ? FROM waybill_stale ? = ?
                ORDER BY id DESC LIMIT ?""",
                        Columns.micros("dropped_at"),
                        Columns.micros("occurred_at"),
                        Sql.of(by == By.ID ? "FORCE INDEX (by_id) WHERE event_id" : "FORCE INDEX (by_key) WHERE `key`"),
                        value,
                        limit)
                .all(
                        connection,
                        row -> new Drop(
                                Columns.text(row, 1),
                                Columns.summary(row, 4),
                                Columns.instant(row, 2),
                                Columns.text(row, 3)));
    }

    @Override
    public void removeDrops(Connection connection, String key) throws SQLException {
        namespace
                .sql("DELETE waybill_stale FROM waybill_stale FORCE INDEX (by_key) WHERE `key` = ?", key)
                .execute(connection);
    }
}
