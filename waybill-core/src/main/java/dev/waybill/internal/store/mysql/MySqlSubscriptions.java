package dev.waybill.internal.store.mysql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.waybill.Status;
import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.SubscriptionStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

record MySqlSubscriptions(Namespace namespace, Transactions transactions, PendingRows pending, LaneChanges changes)
        implements SubscriptionStore {
    private static final int SILENCE_SECONDS = 30;

    /** A listener may hold its lane for as long as its timeout, which can be a day. */
    private static final int LOCK_WAIT_SECONDS = 7 * 24 * 3600;

    @Override
    public <T> T withRegistry(Connection connection, Work<T> work) throws SQLException {
        return transactions.run(connection, SILENCE_SECONDS, LOCK_WAIT_SECONDS, () -> {
            namespace
                    .sql("SELECT 1 FROM waybill_lock WHERE name = 'registry' FOR UPDATE")
                    .execute(connection);
            return work.run();
        });
    }

    @Override
    public List<Known> find(Connection connection, List<String> names) throws SQLException {
        return known(
                connection,
                namespace.sql(
                        "s.id IN (SELECT subscription_id FROM waybill_subscription_name WHERE name IN (?))",
                        Sql.join(", ", names, name -> Sql.of("?", name))));
    }

    @Override
    public List<Known> all(Connection connection) throws SQLException {
        return known(connection, Sql.of("TRUE"));
    }

    private List<Known> known(Connection connection, Sql which) throws SQLException {
        Map<Integer, Set<String>> patterns =
                namespace
                        .sql("""
                        SELECT s.id, t.pattern
                        FROM waybill_subscription s JOIN waybill_subscription_type t ON t.subscription_id = s.id WHERE ?""", which)
                        .all(connection, row -> Map.entry(row.getInt(1), Columns.text(row, 2)))
                        .stream()
                        .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toUnmodifiableSet())));
        return namespace
                .sql("""
                        SELECT s.id, s.name, s.kind,

                               (SELECT COUNT(*) FROM waybill_cursor WHERE subscription_id = s.id AND NOT split_off),
                               s.paused, s.attended_until > UTC_TIMESTAMP(6), s.wants_incoming, s.slots
                        FROM waybill_subscription s WHERE ? ORDER BY s.id""", which)
                .all(
                        connection,
                        row -> new Known(
                                row.getInt(1),
                                Columns.text(row, 2),
                                Columns.kind(row, 3),
                                row.getBoolean(7),
                                patterns.getOrDefault(row.getInt(1), Set.of()),
                                row.getInt(4),
                                row.getInt(8),
                                row.getBoolean(5),
                                row.getBoolean(6)));
    }

    @Override
    public void create(Connection connection, String name, Status.Kind kind, boolean wantsIncoming)
            throws SQLException {
        namespace
                .sql(
                        "INSERT INTO waybill_subscription (name, kind, wants_incoming, created_at) VALUES (?, ?, ?, UTC_TIMESTAMP(6))",
                        name,
                        new Sql.Ascii(kind.name().toLowerCase(Locale.ROOT)),
                        wantsIncoming)
                .execute(connection);
        namespace
                .sql("INSERT INTO waybill_subscription_name (name, subscription_id) VALUES (?, LAST_INSERT_ID())", name)
                .execute(connection);
    }

    @Override
    public void setPatience(Connection connection, int subscription, Duration patience) throws SQLException {
        namespace
                .sql("UPDATE waybill_subscription SET patience_ms = ? WHERE id = ?", patience.toMillis(), subscription)
                .execute(connection);
    }

    @Override
    public void addNames(Connection connection, int subscription, List<String> names) throws SQLException {
        namespace
                .sql("""
                INSERT INTO waybill_subscription_name (name, subscription_id) VALUES ?
                ON DUPLICATE KEY UPDATE name = name""", Sql.join(", ", names, name -> Sql.of("(?, ?)", name, subscription)))
                .execute(connection);
    }

    @Override
    public void rename(Connection connection, int subscription, String name) throws SQLException {
        namespace
                .sql("UPDATE waybill_subscription SET name = ? WHERE id = ?", name, subscription)
                .execute(connection);
    }

    @Override
    public void lockLanes(Connection connection, int subscription) throws SQLException {
        namespace
                .sql("SELECT 1 FROM waybill_subscription WHERE id = ? FOR UPDATE", subscription)
                .execute(connection);
        namespace
                .sql("UPDATE waybill_cursor SET stamp = ? WHERE subscription_id = ?", Stamp.draw(), subscription)
                .execute(connection);
    }

    @Override
    public void createLanes(Connection connection, int subscription, List<BucketRange> lanes, long position)
            throws SQLException {
        Sql rows = Sql.join(
                ", ",
                lanes,
                lane -> Sql.of(
                        "(?, ?, ?, ?, ?, UTC_TIMESTAMP(6))",
                        subscription,
                        lane.first(),
                        lane.last(),
                        position,
                        Stamp.draw()));
        namespace.sql("""
                INSERT INTO waybill_cursor (subscription_id, first_bucket, last_bucket, position, stamp, moved_at) VALUES ?""", rows).execute(connection);
    }

    @Override
    public List<Integer> lastingLanes(Connection connection, int subscription) throws SQLException {
        return namespace
                .sql(
                        "SELECT first_bucket FROM waybill_cursor WHERE subscription_id = ? AND NOT split_off ORDER BY 1",
                        subscription)
                .all(connection, row -> row.getInt(1));
    }

    @Override
    public void addLane(Connection connection, int subscription, int bucket) throws SQLException {
        if (changes.laneOf(connection, subscription, bucket) == bucket) {
            namespace
                    .sql("UPDATE waybill_cursor SET split_off = FALSE WHERE ?", LaneChanges.row(subscription, bucket))
                    .execute(connection);
        } else {
            changes.cut(connection, subscription, bucket, false);
        }
    }

    /** Each slot is a row that {@code waybill_take} locks. */
    @Override
    public void setSlots(Connection connection, int subscription, int slots) throws SQLException {
        namespace
                .sql("UPDATE waybill_subscription SET slots = ? WHERE id = ?", slots, subscription)
                .execute(connection);
        Sql rows = Sql.join(
                ", ", IntStream.range(0, slots).boxed().toList(), slot -> Sql.of("(?)", subscription + "/" + slot));
        namespace
                .sql("INSERT INTO waybill_lock VALUES ? ON DUPLICATE KEY UPDATE name = name", rows)
                .execute(connection);
    }

    @Override
    public long head(Connection connection) throws SQLException {
        return MySqlLog.head(namespace, connection);
    }

    @Override
    public Instant now(Connection connection) throws SQLException {
        return Sql.of("SELECT ?", Columns.micros("UTC_TIMESTAMP(6)")).one(connection, row -> Columns.instant(row, 1));
    }

    @Override
    public OptionalLong firstNewlyWanted(
            Connection connection, int subscription, List<String> patterns, @Nullable Instant since, long head)
            throws SQLException {
        Sql newlyWanted = newlyWanted(Wants.of(namespace, connection, subscription), patterns, since);
        return positions(connection, prunedThrough(connection), head, newlyWanted, 1).stream()
                .mapToLong(Long::longValue)
                .findFirst();
    }

    @Override
    public void parkPassed(
            Connection connection, int subscription, List<String> patterns, Instant since, boolean ordered)
            throws SQLException {
        Wants wants = Wants.of(namespace, connection, subscription);
        Sql passed = Sql.of("? AND NOT (?)", newlyWanted(wants, patterns, since), wants.ahead());
        long head = head(connection);
        for (List<Long> some = positions(connection, prunedThrough(connection), head, passed, Lists.PORTION);
                !some.isEmpty();
                some = positions(connection, some.get(some.size() - 1), head, passed, Lists.PORTION)) {
            pending.park(connection, subscription, some, ordered);
        }
    }

    @Override
    public void reorder(Connection connection, int subscription) throws SQLException {
        new KeyOrder(namespace, pending).restore(connection, subscription);
    }

    @Override
    public void addPatterns(
            Connection connection, int subscription, List<String> patterns, long head, @Nullable Instant since)
            throws SQLException {
        long pruned = prunedThrough(connection);
        Sql rows = Sql.join(
                ", ",
                patterns,
                pattern -> Sql.of(
                        "(?, ?, ?, ?, ?, ?)", subscription, pattern, Columns.like(pattern), head, since, pruned));
        namespace.sql("""
                INSERT INTO waybill_subscription_type
                    (subscription_id, pattern, like_pattern, after_position, history_from, history_after)
                VALUES ?""", rows).execute(connection);
    }

    private Sql newlyWanted(Wants wants, List<String> patterns, @Nullable Instant since) {
        return namespace.sql(
                "? AND ? AND NOT ? AND (l.incoming = 0 OR (SELECT wants_incoming FROM waybill_subscription WHERE id = ?))",
                Columns.matches("l.type", patterns),
                since == null ? Sql.of("TRUE") : Sql.of("l.occurred_at >= ?", since),
                wants.event(),
                wants.subscription());
    }

    private long prunedThrough(Connection connection) throws SQLException {
        return namespace
                .sql("SELECT pruned_through FROM waybill_installation WHERE id = 1")
                .number(connection);
    }

    private List<Long> positions(Connection connection, long after, long through, Sql condition, int limit)
            throws SQLException {
        return namespace.sql("""
                SELECT l.position FROM waybill_log l FORCE INDEX (PRIMARY)
                WHERE l.position > ? AND l.position <= ? AND ? ORDER BY l.position LIMIT ?""", after, through, condition, limit).numbers(connection);
    }
}
