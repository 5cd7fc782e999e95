package dev.waybill.internal.store.postgres;

import static java.util.stream.Collectors.toMap;

import dev.waybill.internal.store.InboxStore.By;
import dev.waybill.internal.store.VersionStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class PostgresVersions implements VersionStore {

    private static final String DROPS = """
            SELECT inbox, dropped_at, reason, 0, event_id, source, type, key, 0, occurred_at FROM waybill_stale
            WHERE %s = ? ORDER BY id + 0 DESC LIMIT ?""";

    private final Sql lock;
    private final Sql save;
    private final Sql timeOf;
    private final Sql recordDrops;
    private final Sql dropsById;
    private final Sql dropsByKey;
    private final Sql removeDrops;

    PostgresVersions(Namespace namespace) {
        // A new row has the lowest version and no time until it is saved.
        lock = namespace.sql("""
                WITH locked AS (
                    INSERT INTO waybill_accepted_version AS a (consumer, key, version)
                    SELECT *, -9223372036854775808 FROM unnest(?::text[], ?::text[])
                    ON CONFLICT (consumer, key) DO UPDATE SET version = a.version RETURNING *
                )
                SELECT consumer, key, version, CASE WHEN timed_version = version THEN occurred_at END, restarted_at
                FROM locked WHERE version > -9223372036854775808 OR occurred_at IS NOT NULL""");
        save = namespace.sql("""
                INSERT INTO waybill_accepted_version (consumer, key, version, occurred_at, restarted_at, timed_version)
                SELECT *, version FROM unnest(?::text[], ?::text[], ?::bigint[], ?::timestamptz[], ?::timestamptz[])
                    AS given (consumer, key, version, occurred_at, restarted_at)
                ON CONFLICT (consumer, key) DO UPDATE
                SET (version, timed_version, occurred_at, restarted_at)
                  = (excluded.version, excluded.version, excluded.occurred_at, excluded.restarted_at)""");
        timeOf = namespace.sql("""
                SELECT coalesce(
                    (SELECT occurred_at FROM waybill_log
                     WHERE key BETWEEN g.key AND g.key AND source = g.source AND sender_version = g.version
                     ORDER BY key DESC, position DESC LIMIT 1),
                    (SELECT max(occurred_at) FROM waybill_outbox
                     WHERE key = g.key AND source = g.source AND sender_version = g.version),
                    pruned_until)
                FROM waybill_installation, (SELECT ?::text, ?::text, ?::bigint) AS g (source, key, version)""");
        recordDrops = namespace.sql("""
                INSERT INTO waybill_stale (inbox, source, event_id, type, key, reason, occurred_at, dropped_at)
                SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[],
                                     ?::timestamptz[], ?::timestamptz[])""");
        dropsById = namespace.sql(DROPS.formatted("event_id"));
        dropsByKey = namespace.sql(DROPS.formatted("key"));
        removeDrops = namespace.sql("DELETE FROM waybill_stale WHERE key = ?");
    }

    @Override
    public Map<VersionKey, Latest> lock(Connection connection, List<VersionKey> keys) throws SQLException {
        return lock
                .all(
                        connection,
                        row -> Map.entry(
                                new VersionKey(row.getString(1), row.getString(2)),
                                new Latest(
                                        row.getLong(3),
                                        Columns.optionalInstant(row, 4),
                                        Columns.optionalInstant(row, 5))),
                        Sql.texts(keys, VersionKey::consumer),
                        Sql.texts(keys, VersionKey::key))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public void save(Connection connection, Map<VersionKey, Latest> keys) throws SQLException {
        List<Map.Entry<VersionKey, Latest>> rows = List.copyOf(keys.entrySet());
        save.execute(
                connection,
                Sql.texts(rows, row -> row.getKey().consumer()),
                Sql.texts(rows, row -> row.getKey().key()),
                Sql.texts(rows, row -> row.getValue().version()),
                Sql.texts(rows, row -> row.getValue().time()),
                Sql.texts(rows, row -> row.getValue().restartedAt()));
    }

    @Override
    public Optional<Instant> timeOf(Connection connection, String source, String key, long version)
            throws SQLException {
        return timeOf.one(
                connection, row -> Optional.ofNullable(Columns.optionalInstant(row, 1)), source, key, version);
    }

    @Override
    public void recordDrops(Connection connection, List<Drop> drops) throws SQLException {
        recordDrops.execute(
                connection,
                Sql.texts(drops, Drop::inbox),
                Sql.texts(drops, drop -> drop.message().source()),
                Sql.texts(drops, drop -> drop.message().id()),
                Sql.texts(drops, drop -> drop.message().type()),
                Sql.texts(drops, drop -> drop.message().key()),
                Sql.texts(drops, Drop::reason),
                Sql.texts(drops, drop -> drop.message().time()),
                Sql.texts(drops, Drop::at));
    }

    @Override
    public List<Drop> drops(Connection connection, By by, String value, int limit) throws SQLException {
        Sql drops = by == By.ID ? dropsById : dropsByKey;
        return drops.all(
                connection,
                row -> new Drop(row.getString(1), Columns.summary(row, 4), Columns.instant(row, 2), row.getString(3)),
                value,
                limit);
    }

    @Override
    public void removeDrops(Connection connection, String key) throws SQLException {
        removeDrops.execute(connection, key);
    }
}
