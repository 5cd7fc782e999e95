package dev.waybill.internal.store;

import dev.waybill.Status;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Who wants which types. */
public record SubscriptionStore(Dialect db, LaneStore lanes, PendingStore pending) {

    /** How long nodes of the first release may go on running beside the first later one. */
    private static final Duration LONGEST_DEPLOY = Duration.ofDays(1);

    private static final Duration SILENCE = Duration.ofSeconds(30);

    /** A listener may hold its lane for as long as its timeout, which can be a day. */
    private static final Duration LOCK_WAIT = Duration.ofDays(7);

    /**
     * A subscription as the database has it.
     *
     * @param lanes how many lasting ones it has
     * @param slots 0 for no limit
     * @param attended whether a node serves it
     * @param abandoned whether none has for a while, although it is not new
     */
    public record Known(
            int id,
            String name,
            Status.Kind kind,
            boolean wantsIncoming,
            Set<String> patterns,
            int lanes,
            int slots,
            boolean paused,
            boolean attended,
            boolean abandoned,
            Duration patience) {}

    /** Commits, unless the work throws. Runs it in a transaction that has the subscriptions to itself. */
    public <T> T withRegistry(Connection connection, Dialect.Work<T> work) throws SQLException {
        return db.transaction(connection, SILENCE, LOCK_WAIT, () -> {
            db.lock(connection, Dialect.Lock.REGISTRY);
            return work.run();
        });
    }

    /** The subscriptions that have or had any of the names. */
    public List<Known> find(Connection connection, List<String> names) throws SQLException {
        return known(
                db,
                connection,
                db.sql(
                        "s.id IN (SELECT subscription_id FROM waybill_subscription_name WHERE name IN ?)",
                        Sql.list(names)));
    }

    public List<Known> all(Connection connection) throws SQLException {
        return known(db, connection, Sql.TRUE);
    }

    /** Whether each is paused, by every name that it has or had. */
    public Map<String, Boolean> pauses(Connection connection) throws SQLException {
        return db.sql("""
                SELECT n.name, s.paused
                FROM waybill_subscription_name n JOIN waybill_subscription s ON s.id = n.subscription_id""").map(connection, row -> Columns.text(row, 1), row -> row.getBoolean(2));
    }

    static List<Known> known(Dialect db, Connection connection, Sql which) throws SQLException {
        Map<Integer, List<String>> patterns =
                db.sql("""
                SELECT s.id, t.pattern
                FROM waybill_subscription s JOIN waybill_subscription_type t ON t.subscription_id = s.id WHERE ?""", which).groups(connection, row -> row.getInt(1), row -> Columns.text(row, 2));
        Query query = db.sql("""
                SELECT id, name, kind, wants_incoming,
                       (SELECT COUNT(*) FROM waybill_cursor WHERE subscription_id = s.id AND tenant = '' AND NOT split_off),
                       slots, paused,
                       attended_until > {now}, COALESCE(attended_until, created_at + {interval 30000000}) < {now},
                       {millis patience}
                FROM waybill_subscription s WHERE ? ORDER BY id""", which);
        return query.all(
                connection,
                row -> new Known(
                        row.getInt(1),
                        Columns.text(row, 2),
                        Status.Kind.valueOf(row.getString(3).toUpperCase(Locale.ROOT)),
                        row.getBoolean(4),
                        Set.copyOf(patterns.getOrDefault(row.getInt(1), List.of())),
                        row.getInt(5),
                        row.getInt(6),
                        row.getBoolean(7),
                        row.getBoolean(8),
                        row.getBoolean(9),
                        Duration.ofMillis(row.getLong(10))));
    }

    public void create(Connection connection, String name, Status.Kind kind, boolean wantsIncoming)
            throws SQLException {
        long id = db.sql(
                        "INSERT INTO waybill_subscription (name, kind, wants_incoming, created_at) VALUES (?, ?, ?, {now})",
                        name,
                        kind.name().toLowerCase(Locale.ROOT),
                        wantsIncoming)
                .insert(connection);
        addNames(connection, (int) id, List.of(name));
    }

    /** How long the subscription may have work and make no progress before it counts as stalled. */
    public void setPatience(Connection connection, int subscription, Duration patience) throws SQLException {
        set(connection, subscription, db.setLength("patience", patience));
    }

    public void addNames(Connection connection, int subscription, List<String> names) throws SQLException {
        db.sql(
                        "INSERT INTO waybill_subscription_name (name, subscription_id) VALUES ? {upsert name} subscription_id = ?",
                        Sql.join(", ", new TreeSet<>(names), name -> Sql.row(name, subscription)),
                        subscription)
                .execute(connection);
    }

    public void rename(Connection connection, int subscription, String name) throws SQLException {
        set(connection, subscription, Sql.of("name = ?", name));
    }

    /** Waits for running listeners, keeps the lanes from splitting or merging, and makes all readings of them stale. */
    public void lockLanes(Connection connection, int subscription) throws SQLException {
        db.sql("SELECT 1 FROM waybill_subscription WHERE id = ? {lock}", subscription)
                .execute(connection);
        db.sql("UPDATE waybill_cursor SET stamp = ? WHERE subscription_id = ?", Stamp.draw(), subscription)
                .execute(connection);
    }

    public void createLanes(Connection connection, int subscription, List<BucketRange> ranges, long position)
            throws SQLException {
        Sql rows = Sql.join(
                ", ",
                ranges,
                lane -> db.sql(
                        "(?, ?, ?, ?, ?, {now})", subscription, lane.first(), lane.last(), position, Stamp.draw()));
        db.sql(
                        "INSERT INTO waybill_cursor (subscription_id, first_bucket, last_bucket, position, stamp, moved_at) VALUES ?",
                        rows)
                .execute(connection);
    }

    /** The first buckets of the lanes that no node has split off, in order. */
    public List<Integer> lastingLanes(Connection connection, int subscription) throws SQLException {
        return Cursors.of(db, connection, subscription).lasting();
    }

    /** Makes a lasting lane begin at the bucket. The caller holds the lanes. */
    public void addLane(Connection connection, int subscription, int bucket) throws SQLException {
        new LaneChanges(db, pending).addLane(connection, subscription, bucket);
    }

    /** The numbers of all its lanes, in order. */
    public List<Integer> laneNumbers(Connection connection, int subscription) throws SQLException {
        return Cursors.of(db, connection, subscription).lanes().stream()
                .map(Cursors.Lane::number)
                .toList();
    }

    /** Limits how many of a listener's transactions run at once. The caller holds the lanes. */
    public void setSlots(Connection connection, int subscription, int slots) throws SQLException {
        set(connection, subscription, Sql.of("slots = ?", slots));
        lanes.slotsSet(connection, subscription, slots);
    }

    /**
     * Commits. Fixes for good which events keep their bare ids in webhooks, unless that is done: those so far, if any node
     * has served the subscription, and those of the {@link #LONGEST_DEPLOY} too, if one still does. A node calls it before
     * its first poll, so those nodes can only be of the first release.
     */
    public void limitBareIds(Connection connection, int subscription) throws SQLException {
        Query limit = db.sql("""
                UPDATE waybill_subscription
                SET bare_ids_until = CASE WHEN attended_until > {now} THEN {now} + {interval ?}
                                          WHEN attended_until IS NOT NULL THEN {now} ELSE ? END
                WHERE id = ? AND bare_ids_until IS NULL""", LONGEST_DEPLOY, Instant.EPOCH, subscription);
        db.transaction(connection, () -> limit.execute(connection));
    }

    public long head(Connection connection) throws SQLException {
        return history().head(connection);
    }

    public Instant now(Connection connection) throws SQLException {
        return history().extent(connection).now();
    }

    /** The first event up to the head that the patterns match, from a time if given, and that is not wanted yet. */
    public OptionalLong firstNewlyWanted(
            Connection connection, int subscription, List<String> patterns, @Nullable Instant since, long head)
            throws SQLException {
        long pruned = history().extent(connection).prunedThrough();
        return history()
                .positions(connection, pruned, head, newlyWanted(connection, subscription, patterns, since), 1)
                .stream()
                .mapToLong(Long::longValue)
                .findFirst();
    }

    /** Makes pending the newly wanted events that the subscription's cursors have already passed. */
    public void parkPassed(
            Connection connection, int subscription, List<String> patterns, Instant since, boolean ordered)
            throws SQLException {
        Cursors cursors = Cursors.of(db, connection, subscription);
        Sql passed = Sql.of("? AND NOT ?", newlyWanted(connection, subscription, patterns, since), cursors.ahead(db));
        long after = history().extent(connection).prunedThrough();
        while (true) {
            List<Long> some = history().positions(connection, after, cursors.foremost(), passed, Portions.SIZE);
            if (some.isEmpty()) {
                return;
            }
            pending.park(connection, subscription, some, ordered);
            after = some.get(some.size() - 1);
        }
    }

    /**
     * The patterns will want all events past the head, and the earlier ones from {@code since} on, if it is given, but for
     * those that pruning has passed by now.
     */
    public void addPatterns(
            Connection connection, int subscription, List<String> patterns, long head, @Nullable Instant since)
            throws SQLException {
        long pruned = history().extent(connection).prunedThrough();
        Sql rows = Sql.join(
                ", ", patterns, pattern -> Sql.row(subscription, pattern, db.like(pattern), head, since, pruned));
        db.sql("""
                INSERT INTO waybill_subscription_type
                    (subscription_id, pattern, like_pattern, after_position, history_from, history_after)
                VALUES ?""", rows).execute(connection);
    }

    /**
     * Puts first in each key's queue the older events that a replay or an added type has made owed. The event that they
     * displace starts its attempts afresh. One that is running, or whose call may have been made, keeps its place.
     */
    public void reorder(Connection connection, int subscription, TenantFilter whose) throws SQLException {
        Cursors cursors = Cursors.of(db, connection, subscription);
        // These join their queues now, since a retry could empty a queue before the cursor got to them.
        Query older = db.sql(
                """
                SELECT l.position
                FROM (SELECT order_key, MAX(position) AS last_position FROM waybill_pending
                      WHERE subscription_id = ? AND order_key IS NOT NULL AND ? GROUP BY order_key) queued
                {join} waybill_log l {index by_key}
                  ON l.key = queued.order_key AND l.position > ? AND l.position < queued.last_position
                WHERE ? AND ?""",
                subscription,
                whose.admittingPending(),
                cursors.hindmost(),
                cursors.ahead(db),
                Wants.of(db, connection, subscription).owed());
        pending.park(connection, subscription, older.numbers(connection), true);
        // A head that is not the oldest leaves its queue, which makes the oldest due, and joins it again.
        List<Long> heads = db.sql("""
                SELECT position FROM waybill_pending head {index by_state}
                WHERE state IN ('due', 'failed') AND subscription_id = ? AND overtook AND NOT uncertain AND ?
                  AND (SELECT 1 FROM waybill_pending other {index by_key}
                       WHERE other.subscription_id = head.subscription_id AND other.order_key = head.order_key
                         AND other.position + 0 < head.position LIMIT 1) IS NOT NULL
                FOR UPDATE""", subscription, whose.admittingPending()).numbers(connection);
        pending.release(connection, subscription, heads);
        pending.park(connection, subscription, heads, true);
    }

    private Sql newlyWanted(Connection connection, int subscription, List<String> patterns, @Nullable Instant since)
            throws SQLException {
        return db.sql(
                "? AND ? AND ? AND NOT ? AND (l.incoming = FALSE OR (SELECT wants_incoming FROM waybill_subscription WHERE id = ?))",
                HistoryStore.NOT_REMOVED,
                Sql.matches("l.type", patterns),
                Sql.ifGiven("l.occurred_at >= ?", since),
                Wants.of(db, connection, subscription).event(),
                subscription);
    }

    private void set(Connection connection, int subscription, Sql assignment) throws SQLException {
        db.sql("UPDATE waybill_subscription SET ? WHERE id = ?", assignment, subscription)
                .execute(connection);
    }

    private HistoryStore history() {
        return new HistoryStore(db);
    }
}
