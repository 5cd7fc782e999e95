package dev.waybill.internal.store.postgres;

import dev.waybill.Status;
import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.SubscriptionStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** These run rarely, so each statement stands where it is used. */
final class PostgresSubscriptions implements SubscriptionStore {

    private final Namespace namespace;

    PostgresSubscriptions(Namespace namespace) {
        this.namespace = namespace;
    }

    @Override
    public <T> T withRegistry(Connection connection, Work<T> work) throws SQLException {
        namespace.begin("""
                SET LOCAL idle_in_transaction_session_timeout = '30s'; SET LOCAL lock_timeout = 0;
                SET LOCAL statement_timeout = 0;
                SELECT pg_advisory_xact_lock(1463966002, 'waybill_log'::regclass::oid::integer)""").execute(connection);
        T result = work.run();
        connection.commit();
        return result;
    }

    @Override
    public List<Known> find(Connection connection, List<String> names) throws SQLException {
        return known(connection, Sql.texts(names));
    }

    @Override
    public List<Known> all(Connection connection) throws SQLException {
        return known(connection, null);
    }

    private List<Known> known(Connection connection, Sql.@Nullable ArrayOf names) throws SQLException {
        return namespace
                .sql("""
                SELECT s.id, s.name, s.kind,
                       ARRAY(SELECT pattern FROM waybill_subscription_type WHERE subscription_id = s.id),
                       (SELECT count(*) FROM waybill_cursor WHERE subscription_id = s.id AND NOT split_off),
                       s.paused, s.attended_until > now(), s.wants_incoming, s.slots
                FROM waybill_subscription s
                WHERE s.id IN (
                    SELECT subscription_id FROM waybill_subscription_name WHERE (name = ANY (?::text[])) IS NOT false)
                ORDER BY s.id""")
                .all(
                        connection,
                        row -> new Known(
                                row.getInt(1),
                                row.getString(2),
                                Columns.kind(row, 3),
                                row.getBoolean(8),
                                Set.copyOf(Sql.list(row.getArray(4), String[].class)),
                                row.getInt(5),
                                row.getInt(9),
                                row.getBoolean(6),
                                row.getBoolean(7)),
                        names);
    }

    @Override
    public void create(Connection connection, String name, Status.Kind kind, boolean wantsIncoming)
            throws SQLException {
        namespace.sql("""
                WITH created AS (
                    INSERT INTO waybill_subscription (name, kind, wants_incoming) VALUES (?, ?, ?) RETURNING name, id)
                INSERT INTO waybill_subscription_name (name, subscription_id) SELECT * FROM created""").execute(connection, name, kind.name().toLowerCase(Locale.ROOT), wantsIncoming);
    }

    @Override
    public void setPatience(Connection connection, int subscription, Duration patience) throws SQLException {
        namespace
                .sql("UPDATE waybill_subscription SET patience = ?::interval WHERE id = ?")
                .execute(connection, patience.toString(), subscription);
    }

    @Override
    public void addNames(Connection connection, int subscription, List<String> names) throws SQLException {
        namespace.sql("""
                INSERT INTO waybill_subscription_name (name, subscription_id) SELECT unnest(?::text[]), ?
                ON CONFLICT DO NOTHING""").execute(connection, Sql.texts(names), subscription);
    }

    @Override
    public void rename(Connection connection, int subscription, String name) throws SQLException {
        namespace.sql("UPDATE waybill_subscription SET name = ? WHERE id = ?").execute(connection, name, subscription);
    }

    @Override
    public void lockLanes(Connection connection, int subscription) throws SQLException {
        namespace.sql("""
                SELECT FROM waybill_subscription WHERE id = ? FOR NO KEY UPDATE;
                UPDATE waybill_cursor SET stamp = waybill_new_stamp() WHERE subscription_id = ?""").execute(connection, subscription, subscription);
    }

    @Override
    public void createLanes(Connection connection, int subscription, List<BucketRange> lanes, long position)
            throws SQLException {
        namespace
                .sql("""
                INSERT INTO waybill_cursor (subscription_id, position, first_bucket, last_bucket)
                SELECT ?, ?, * FROM unnest(?::integer[], ?::integer[])""")
                .execute(
                        connection,
                        subscription,
                        position,
                        Sql.integers(lanes.stream().map(BucketRange::first).toList()),
                        Sql.integers(lanes.stream().map(BucketRange::last).toList()));
    }

    @Override
    public List<Integer> lastingLanes(Connection connection, int subscription) throws SQLException {
        return namespace
                .sql("SELECT first_bucket FROM waybill_cursor WHERE subscription_id = ? AND NOT split_off ORDER BY 1")
                .all(connection, row -> row.getInt(1), subscription);
    }

    @Override
    public void addLane(Connection connection, int subscription, int bucket) throws SQLException {
        namespace.sql("""
                UPDATE waybill_cursor SET split_off = false WHERE subscription_id = ? AND first_bucket = ?;
                SELECT waybill_cut(subscription_id, first_bucket, ARRAY[b], false) FROM waybill_cursor, (VALUES (?)) given (b)
                WHERE subscription_id = ? AND first_bucket < b AND last_bucket >= b""").execute(connection, subscription, bucket, bucket, subscription);
    }

    @Override
    public void setSlots(Connection connection, int subscription, int slots) throws SQLException {
        namespace
                .sql("UPDATE waybill_subscription SET slots = ? WHERE id = ?")
                .execute(connection, slots, subscription);
    }

    @Override
    public long head(Connection connection) throws SQLException {
        return namespace.sql("SELECT waybill_head()").one(connection, row -> row.getLong(1));
    }

    @Override
    public Instant now(Connection connection) throws SQLException {
        return namespace.sql("SELECT clock_timestamp()").one(connection, row -> Columns.instant(row, 1));
    }

    @Override
    public OptionalLong firstNewlyWanted(
            Connection connection, int subscription, List<String> patterns, @Nullable Instant since, long head)
            throws SQLException {
        return namespace
                .sql("""
                SELECT position FROM waybill_log l
                WHERE position > (SELECT pruned_through FROM waybill_installation) AND position <= ?
                  AND type LIKE ANY (?) AND occurred_at >= coalesce(?::timestamptz, '-infinity')
                  AND (NOT l.incoming OR (SELECT wants_incoming FROM waybill_subscription WHERE id = ?))
                  AND NOT EXISTS (SELECT FROM waybill_wants(?, l.type, l.position, l.occurred_at, l.incoming))
                ORDER BY position LIMIT 1""")
                .query(
                        connection,
                        rows -> rows.next() ? OptionalLong.of(rows.getLong(1)) : OptionalLong.empty(),
                        head,
                        Columns.like(patterns),
                        since,
                        subscription,
                        subscription);
    }

    @Override
    public void parkPassed(
            Connection connection, int subscription, List<String> patterns, Instant since, boolean ordered)
            throws SQLException {
        namespace.sql("""
                SET LOCAL enable_seqscan = off; SET LOCAL jit = off;
                SELECT waybill_park(subscription_id, positions, ?) FROM (
                    SELECT c.subscription_id, array_agg(l.position) AS positions
                    FROM waybill_cursor c
                    JOIN waybill_log l ON l.bucket BETWEEN c.first_bucket AND c.last_bucket AND l.position <= c.position
                    WHERE c.subscription_id = ? AND l.type LIKE ANY (?) AND l.occurred_at >= ?::timestamptz
                      AND l.position > (SELECT pruned_through FROM waybill_installation)
                      AND (NOT l.incoming OR (SELECT wants_incoming FROM waybill_subscription WHERE id = c.subscription_id))
                      AND NOT EXISTS (
                          SELECT FROM waybill_wants(c.subscription_id, l.type, l.position, l.occurred_at, l.incoming))
                    GROUP BY c.subscription_id, l.position / 10000 ORDER BY l.position / 10000
                ) chunks""").execute(connection, ordered, subscription, Columns.like(patterns), since);
    }

    @Override
    public void reorder(Connection connection, int subscription) throws SQLException {
        namespace.sql("SELECT waybill_reorder(?)").execute(connection, subscription);
    }

    @Override
    public void addPatterns(
            Connection connection, int subscription, List<String> patterns, long head, @Nullable Instant since)
            throws SQLException {
        namespace.sql("""
                INSERT INTO waybill_subscription_type
                    (subscription_id, after_position, history_from, history_after, pattern, like_pattern)
                SELECT ?, ?, ?::timestamptz, (SELECT pruned_through FROM waybill_installation), *
                FROM unnest(?::text[], ?::text[])""").execute(connection, subscription, head, since, Sql.texts(patterns), Columns.like(patterns));
    }
}
