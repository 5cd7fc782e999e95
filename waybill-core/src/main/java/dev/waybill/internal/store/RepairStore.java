package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What operators change. The caller holds the registry, and the lanes of the subscription that it names. */
public record RepairStore(Dialect db, LaneStore lanes, PendingStore pending) {

    /**
     * What {@link #forgetPastHead} did.
     *
     * @param position after which events are delivered
     * @param forgotten how many pending events it removed
     */
    public record Rewind(long position, int forgotten) {}

    public void setPaused(Connection connection, int subscription, boolean paused) throws SQLException {
        if (!paused) {
            // Time spent paused is not time without progress.
            db.sql("UPDATE waybill_cursor SET moved_at = {now} WHERE subscription_id = ?", subscription)
                    .execute(connection);
            lanes.resumed(connection, subscription);
        }
        db.sql("UPDATE waybill_subscription SET paused = ? WHERE id = ?", paused, subscription)
                .execute(connection);
    }

    /** For one tenant, which has lanes of its own while it is paused. */
    public void setPaused(Connection connection, int subscription, String tenant, boolean paused) throws SQLException {
        LaneChanges changes = new LaneChanges(db, pending);
        if (paused) {
            changes.setApart(connection, subscription, tenant);
        }
        db.sql(
                        "UPDATE waybill_cursor SET paused = ?, moved_at = {now} WHERE subscription_id = ? AND tenant = ?",
                        paused,
                        subscription,
                        tenant)
                .execute(connection);
        if (!paused) {
            changes.rejoin(connection, subscription, tenant);
        }
    }

    public List<String> pausedTenants(Connection connection, int subscription) throws SQLException {
        return Cursors.of(db, connection, subscription)
                .only(Cursors.Lane::paused)
                .owners();
    }

    /** Marks all that is committed now as perhaps sent, and returns the position that this reaches. */
    public long doubt(Connection connection, int subscription) throws SQLException {
        long through = db.sql("SELECT " + HistoryStore.HEAD
                        + " + (SELECT COUNT(*) FROM waybill_outbox) FROM waybill_installation")
                .number(connection);
        db.sql(
                        "UPDATE waybill_subscription SET doubted_after = 0, doubted_through = ? WHERE id = ?",
                        through,
                        subscription)
                .execute(connection);
        return through;
    }

    /** Whether an event ahead of a cursor matches another pattern, and yet is wanted only through this one. */
    public boolean othersDependOn(Connection connection, int subscription, String pattern) throws SQLException {
        Wants wants = Wants.of(db, connection, subscription);
        Wants others = wants.only(text -> !text.equals(pattern));
        Cursors cursors = Cursors.of(db, connection, subscription);
        Sql depends = Sql.of(
                "? AND ? AND NOT ? AND ?",
                wants.only(pattern::equals).event(),
                others.type(),
                others.event(),
                cursors.ahead(db));
        return !new HistoryStore(db)
                .positions(connection, cursors.hindmost(), wants.plainAfter(), depends, 1)
                .isEmpty();
    }

    /** Whether a lease of the subscription has yet to end. */
    public boolean hasLiveLease(Connection connection, int subscription, TenantFilter whose) throws SQLException {
        return db.sql("""
                SELECT 1 FROM waybill_pending {index by_due}
                WHERE subscription_id = ? AND due_at > {now} AND state = 'running' AND ? LIMIT 1""", subscription, whose.admittingPending()).findsAny(connection);
    }

    /** Returns the pending events that no remaining pattern wants. */
    public List<Long> removePattern(Connection connection, int subscription, String pattern) throws SQLException {
        db.sql("DELETE FROM waybill_subscription_type WHERE subscription_id = ? AND pattern = ?", subscription, pattern)
                .execute(connection);
        Sql wanted = Sql.matches("type", Wants.of(db, connection, subscription).texts());
        return pendingWhere(connection, subscription, Sql.of("NOT ?", wanted));
    }

    public void remove(Connection connection, int subscription) throws SQLException {
        NumberedRows.byPosition(db, "waybill_pending", subscription)
                .delete(connection, pendingWhere(connection, subscription, Sql.TRUE));
        new EndpointStore(db).removeAllOf(connection, subscription);
        for (String table : List.of("cursor", "subscription_type", "subscription_name")) {
            db.sql("DELETE FROM waybill_" + table + " WHERE subscription_id = ?", subscription)
                    .execute(connection);
        }
        db.sql("DELETE FROM waybill_accepted_version WHERE consumer IN ?", Sql.list(LimitStore.consumers(subscription)))
                .execute(connection);
        db.sql("DELETE FROM waybill_subscription WHERE id = ?", subscription).execute(connection);
        lanes.removed(connection, subscription);
    }

    public void setRetention(Connection connection, Duration log, Duration claims) throws SQLException {
        db.sql(
                        "UPDATE waybill_installation SET ?, ? WHERE id = 1",
                        db.setLength("log_retention", log),
                        db.setLength("claim_retention", claims))
                .execute(connection);
    }

    /** The position of the foremost cursor that has such events. */
    public long furthest(Connection connection, int subscription, TenantFilter whose) throws SQLException {
        return Cursors.of(db, connection, subscription).of(whose).foremost();
    }

    /** The furthest that a cursor had come before a replay moved it back, or 0. */
    public long replayedThrough(Connection connection, int subscription) throws SQLException {
        return db.sql("SELECT replayed_through FROM waybill_subscription WHERE id = ?", subscription)
                .number(connection);
    }

    /**
     * Moves the cursors back to just before a position. For everyone, it also has all the patterns want what follows. One
     * tenant must have been set apart.
     */
    public void rewind(Connection connection, int subscription, long from, TenantFilter whose) throws SQLException {
        markReplayed(connection, subscription, furthest(connection, subscription, whose));
        if (whose.isAll()) {
            db.sql(
                            "UPDATE waybill_subscription_type SET after_position = ? WHERE subscription_id = ? AND after_position >= ?",
                            from - 1,
                            subscription,
                            from)
                    .execute(connection);
        }
        moveBack(connection, subscription, from - 1, from - 1, whose);
    }

    /** Whether an event from a position on has one of the subscription's types, and came before it asked for that. */
    public boolean hasUnwantedFrom(Connection connection, int subscription, long from, TenantFilter whose)
            throws SQLException {
        Wants wants = Wants.of(db, connection, subscription);
        long end =
                wants.patterns().stream().mapToLong(Wants.Wanted::after).max().orElse(0);
        Sql unwanted = Sql.of("? AND ? AND NOT ?", whose.admitting(db), wants.type(), wants.event());
        return !new HistoryStore(db)
                .positions(connection, from - 1, end, unwanted, 1)
                .isEmpty();
    }

    /** Takes out the pending rows from a position on, so that cursors that were moved back meet their events afresh. */
    public void removePending(Connection connection, int subscription, long from, TenantFilter whose)
            throws SQLException {
        Sql later = Sql.of("position >= ? AND ?", from, whose.admittingPending());
        pending.release(connection, subscription, pendingWhere(connection, subscription, later));
    }

    /** Forgets the claims and skips of the events from a position on. */
    public void forgetFrom(Connection connection, int subscription, long from, TenantFilter whose) throws SQLException {
        pending.unclaimFrom(connection, subscription, from, whose);
        db.sql(
                        "DELETE FROM waybill_dropped WHERE position >= ? AND subscription_id = ? AND ?",
                        from,
                        subscription,
                        whose.admitting(db, "source"))
                .execute(connection);
    }

    /**
     * Makes a subscription forget the positions that the log does not have. A cursor past the head goes back to the last
     * event that was sequenced before it last moved, since it has seen no later one. The answer is empty if there was
     * nothing to do.
     */
    public Optional<Rewind> forgetPastHead(Connection connection, int subscription, long head) throws SQLException {
        Cursors cursors = Cursors.of(db, connection, subscription);
        Instant movedAt = cursors.lanes().stream()
                .filter(lane -> lane.position() > head)
                .map(Cursors.Lane::movedAt)
                .min(Comparator.naturalOrder())
                .orElse(null);
        long seen = db.sql("""
                SELECT GREATEST(pruned_through, COALESCE((
                    SELECT position FROM waybill_log WHERE position <= ? AND ? ORDER BY position DESC LIMIT 1), 0))
                FROM waybill_installation WHERE id = 1""", head, Sql.ifGiven("sequenced_at <= ?", movedAt)).number(connection);
        List<Long> lost = pendingWhere(
                connection,
                subscription,
                cursors.any(lane -> Sql.of(
                        "l.position > ? AND ?",
                        lane.position() > head ? seen : Math.max(seen, head),
                        lane.ownsPending())));
        pending.release(connection, subscription, lost);
        int changes = lost.size() + moveBack(connection, subscription, head, seen, TenantFilter.ALL);
        changes += db.sql("""
                UPDATE waybill_subscription_type SET after_position = ?, history_after = LEAST(history_after, ?)
                WHERE subscription_id = ? AND after_position > ?""", seen, seen, subscription, seen).execute(connection);
        changes += db.sql("""
                DELETE FROM waybill_dropped WHERE position > ? AND subscription_id = ? AND NOT EXISTS (
                    SELECT 1 FROM waybill_log l
                    WHERE l.position = waybill_dropped.position AND l.event_id = waybill_dropped.event_id)""", seen, subscription).execute(connection);
        if (changes == 0) {
            return Optional.empty();
        }
        markReplayed(connection, subscription, head);
        return Optional.of(new Rewind(seen, lost.size()));
    }

    /** Commits, and needs neither lock. False if the key has no version. */
    public boolean forgetKey(Connection connection, TenantMark tenant, String key) throws SQLException {
        return db.transaction(connection, () -> {
            int forgotten = 0;
            for (TenantMark mark : List.of(tenant, tenant.untrusted())) {
                forgotten += db.sql(
                                "DELETE FROM waybill_key WHERE {quoted key} = ? AND version > 0", key + mark.suffix())
                        .execute(connection);
            }
            return forgotten > 0;
        });
    }

    private int moveBack(Connection connection, int subscription, long past, long to, TenantFilter whose)
            throws SQLException {
        return db.sql(
                        "UPDATE waybill_cursor SET position = ?, moved_at = {now} WHERE subscription_id = ? AND position > ? AND ?",
                        to,
                        subscription,
                        past,
                        Sql.ifGiven("tenant = ?", whose.tenant()))
                .execute(connection);
    }

    private void markReplayed(Connection connection, int subscription, long through) throws SQLException {
        db.sql(
                        "UPDATE waybill_subscription SET replayed_through = GREATEST(replayed_through, ?) WHERE id = ?",
                        through,
                        subscription)
                .execute(connection);
    }

    private List<Long> pendingWhere(Connection connection, int subscription, Sql condition) throws SQLException {
        return db.sql("SELECT position FROM waybill_pending l WHERE subscription_id = ? AND ?", subscription, condition)
                .numbers(connection);
    }
}
