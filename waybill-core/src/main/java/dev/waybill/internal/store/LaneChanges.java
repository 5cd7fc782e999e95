package dev.waybill.internal.store;

import dev.waybill.internal.store.Cursors.Lane;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits and merges lanes, by bucket and by tenant. Whoever does so locks the subscription first, and then lists its lanes.
 * A node's calls commit, wait for no lock, and answer false if anything is busy. An operator's caller holds the lanes.
 *
 * <p>A tenant has its own lanes for all of a shared lane's buckets or for none. So shared lanes merge only while they leave
 * no tenant out.
 */
public record LaneChanges(Dialect db, PendingStore pending) {

    /** How many tenants with a backlog have their own lanes at once. Beyond that, the later ones share. */
    private static final int MOST_BUSY_TENANTS = 16;

    /** With those that an operator has set apart. */
    private static final int MOST_TENANTS = 64;

    /** A tenant with no more events than this to run has caught up. */
    private static final int FEW = 2;

    /**
     * How to split a lane. Every part gets its position, and counts as slow.
     *
     * @param buckets where new lanes begin, in order; there may be none
     * @param most how many lanes that were split off the subscription may have
     */
    public record Split(List<Integer> buckets, int most, Duration slowFor) {}

    private interface Change {
        boolean apply(Cursors cursors, Lane lane) throws SQLException;
    }

    /** Marks the lane as slow, and splits it if there is room. */
    public boolean split(Connection connection, LaneRef ref, Split split) throws SQLException {
        int subscription = ref.subscription();
        return unlessBusy(connection, ref, (cursors, listed) -> {
            Lane lane = tryLock(connection, subscription, listed.number());
            if (lane == null) {
                return false;
            }
            set(connection, subscription, lane, db.sql("slow_until = {now} + {interval ?}", split.slowFor()));
            List<Integer> inside = split.buckets().stream()
                    .filter(bucket -> bucket > lane.buckets().first()
                            && bucket <= lane.buckets().last())
                    .toList();
            if (cursors.only(Lane::splitOff).lanes().size() + inside.size() <= split.most()) {
                for (int i = inside.size() - 1; i >= 0; i--) {
                    cut(connection, subscription, lane, inside.get(i), true);
                }
            }
            return true;
        });
    }

    /** Gives a tenant its own lane beside a shared one, if there is room. */
    public boolean splitOff(Connection connection, LaneRef ref, String tenant) throws SQLException {
        return unlessBusy(connection, ref, (cursors, listed) -> {
            boolean room = cursors.owners().contains(tenant)
                    || (cursors.only(lane -> !lane.paused()).owners().size() < MOST_BUSY_TENANTS
                            && cursors.owners().size() < MOST_TENANTS);
            Lane shared = room && listed.isShared() && listed.tenants().include(tenant)
                    ? tryLock(connection, ref.subscription(), listed.number())
                    : null;
            if (shared != null) {
                separate(connection, ref.subscription(), shared, tenant, offsetOf(cursors, tenant));
            }
            return shared != null;
        });
    }

    /**
     * Merges a lane that was split off into the one before it, or that of a tenant which has caught up into a shared one.
     * What the lane behind owes up to the other's position is parked. False if that is more than the limits' events or scan.
     */
    public boolean merge(Connection connection, LaneRef ref, Page.Limits limits) throws SQLException {
        return unlessBusy(connection, ref, (cursors, lane) -> {
            Lane before = cursors.find(other -> other.offset() == lane.offset()
                            && other.buckets().last() == lane.buckets().first() - 1)
                    .orElse(null);
            if (lane.paused()) {
                return false;
            }
            if (lane.splitOff() && before != null) {
                return mergeNeighbours(connection, ref, before, lane, limits);
            }
            return !lane.isShared() && giveBack(connection, ref, cursors, lane, limits);
        });
    }

    /**
     * Moves a shared lane past the backlogs of the tenants that it leaves out, as far as their positions are known. What it
     * owes among them is parked. Returns whether it has moved.
     */
    public boolean leap(Connection connection, LaneRef ref) throws SQLException {
        return db.transaction(connection, () -> {
            Lane lane = tryLock(connection, ref.subscription(), ref.number());
            if (lane == null || lane.tenants().without().isEmpty()) {
                return false;
            }
            TenantPositions.Stretch stretch =
                    new TenantPositions(db).after(connection, lane.position(), lane.tenants());
            if (stretch.through() == lane.position()) {
                return false;
            }
            if (!stretch.others().isEmpty()) {
                Dialect.Lookup others = db.lookUp("waybill_log l", "l.position", stretch.others());
                Query owed = db.sql(
                        "SELECT l.position FROM ? WHERE ? AND ? AND ? ORDER BY 1",
                        others.table(),
                        others.condition(),
                        lane.owns(db),
                        Wants.of(db, connection, ref.subscription()).owed());
                pending.park(connection, ref.subscription(), owed.numbers(connection), ref.ordered());
            }
            set(connection, ref.subscription(), lane, Sql.of("position = ?", stretch.through()));
            return true;
        });
    }

    /** For an operator. Makes a lasting lane begin at the bucket. */
    public void addLane(Connection connection, int subscription, int bucket) throws SQLException {
        Lane lane = Cursors.of(db, connection, subscription).owner(bucket, "");
        if (lane.buckets().first() == bucket) {
            set(connection, subscription, lane, Sql.of("split_off = FALSE"));
        } else {
            cut(connection, subscription, lane, bucket, false);
        }
    }

    /** For an operator. Afterwards none of the tenant's events is in a shared lane. */
    public void setApart(Connection connection, int subscription, String tenant) throws SQLException {
        Cursors cursors = Cursors.of(db, connection, subscription);
        if (!cursors.owners().contains(tenant) && cursors.owners().size() >= MOST_TENANTS) {
            throw new IllegalStateException("A subscription can have " + MOST_TENANTS
                    + " tenants that are paused or catching up. Resume one, or wait until one has caught up.");
        }
        for (Lane lane : cursors.lanes()) {
            if (lane.isShared() && lane.tenants().include(tenant)) {
                if (tryLock(connection, subscription, lane.number()) == null) {
                    throw new IllegalStateException(
                            "A listener has committed by itself, and stopped its lane. Check its"
                                    + " events, and then pause and resume the whole subscription.");
                }
                separate(connection, subscription, lane, tenant, offsetOf(cursors, tenant));
            }
        }
    }

    /** For an operator. Gives back the tenant's lanes that have not moved apart, since no node may be there to merge them. */
    public void rejoin(Connection connection, int subscription, String tenant) throws SQLException {
        Cursors cursors = Cursors.of(db, connection, subscription);
        for (Lane own :
                cursors.only(lane -> lane.tenants().only().equals(tenant)).lanes()) {
            Lane shared = cursors.owner(own.buckets().first(), "");
            if (shared.buckets().equals(own.buckets())
                    && shared.position() == own.position()
                    && tryLock(connection, subscription, own.number()) != null) {
                remove(connection, subscription, own);
                set(
                        connection,
                        subscription,
                        shared,
                        Sql.of(
                                "without_tenants = ?",
                                shared.tenants().plus(tenant).without()));
            }
        }
    }

    private boolean unlessBusy(Connection connection, LaneRef ref, Change change) throws SQLException {
        return db.transaction(connection, () -> {
            if (!db.sql("SELECT 1 FROM waybill_subscription WHERE id = ? {lock} SKIP LOCKED", ref.subscription())
                    .findsAny(connection)) {
                return false;
            }
            Cursors cursors = Cursors.of(db, connection, ref.subscription());
            Lane lane = cursors.find(each -> each.number() == ref.number()).orElse(null);
            return lane != null && change.apply(cursors, lane);
        });
    }

    private boolean mergeNeighbours(Connection connection, LaneRef ref, Lane left, Lane right, Page.Limits limits)
            throws SQLException {
        if (!left.tenants().without().isEmpty() || !right.tenants().without().isEmpty()) {
            return false;
        }
        Long position = level(connection, ref, left, right, BucketRange.ALL, limits);
        if (position != null) {
            remove(connection, ref.subscription(), right);
            set(
                    connection,
                    ref.subscription(),
                    left,
                    Sql.of("last_bucket = ?, position = ?", right.buckets().last(), position));
        }
        return position != null;
    }

    /** The shared lane may have split since. The tenant's lane then gives its buckets back part by part, from its end. */
    private boolean giveBack(Connection connection, LaneRef ref, Cursors cursors, Lane own, Page.Limits limits)
            throws SQLException {
        Lane shared = cursors.owner(own.buckets().last(), "");
        boolean fits = shared.buckets().last() == own.buckets().last()
                && shared.buckets().first() >= own.buckets().first();
        Long position = fits && hasCaughtUp(connection, ref.subscription(), own, limits)
                ? level(connection, ref, shared, own, shared.buckets(), limits)
                : null;
        if (position == null) {
            return false;
        }
        if (shared.buckets().equals(own.buckets())) {
            remove(connection, ref.subscription(), own);
        } else {
            set(
                    connection,
                    ref.subscription(),
                    own,
                    Sql.of("last_bucket = ?", shared.buckets().first() - 1));
        }
        String without = shared.tenants().plus(own.tenants().only()).without();
        set(connection, ref.subscription(), shared, Sql.of("without_tenants = ?, position = ?", without, position));
        return true;
    }

    private boolean hasCaughtUp(Connection connection, int subscription, Lane own, Page.Limits limits)
            throws SQLException {
        long head = new HistoryStore(db).head(connection);
        if (head - own.position() > limits.scan()) {
            return false;
        }
        List<Long> due = db.sql("""
                SELECT position FROM waybill_pending l {index by_due}
                WHERE subscription_id = ? AND due_at <= {now} AND ? ORDER BY due_at LIMIT ?""", subscription, own.ownsPending(), FEW + 1).numbers(connection);
        return due.size()
                        + owed(connection, subscription, own, BucketRange.ALL, head, FEW + 1)
                                .size()
                <= FEW;
    }

    /** Locks both, and parks what the one behind owes in these buckets. Returns the other's position, or null for no. */
    private @Nullable Long level(
            Connection connection, LaneRef ref, Lane listed, Lane otherListed, BucketRange buckets, Page.Limits limits)
            throws SQLException {
        Lane other = tryLock(connection, ref.subscription(), otherListed.number());
        Lane one = other == null ? null : tryLock(connection, ref.subscription(), listed.number());
        if (one == null || other == null || Math.abs(one.position() - other.position()) > limits.scan()) {
            return null;
        }
        long through = Math.max(one.position(), other.position());
        Lane behind = one.position() < through ? one : other;
        List<Long> owed = owed(connection, ref.subscription(), behind, buckets, through, limits.events() + 1);
        if (owed.size() > limits.events()) {
            return null;
        }
        pending.park(connection, ref.subscription(), owed, ref.ordered());
        return through;
    }

    private List<Long> owed(
            Connection connection, int subscription, Lane lane, BucketRange buckets, long through, int limit)
            throws SQLException {
        Sql owed = Sql.of(
                "l.bucket BETWEEN ? AND ? AND ? AND ?",
                buckets.first(),
                buckets.last(),
                lane.owns(db),
                Wants.of(db, connection, subscription).owed());
        return new HistoryStore(db).positions(connection, lane.position(), through, owed, limit);
    }

    /** The lane as it stands now. One that a listener has left unsettled waits for a person. */
    private @Nullable Lane tryLock(Connection connection, int subscription, int lane) throws SQLException {
        Sql locked = db.sql("? AND {settled} FOR UPDATE SKIP LOCKED", Cursors.row(subscription, lane));
        return Cursors.read(db, connection, locked).stream().findFirst().orElse(null);
    }

    private void cut(Connection connection, int subscription, Lane lane, int bucket, boolean splitOff)
            throws SQLException {
        copy(connection, subscription, lane, Sql.of("?, ?, tenant, without_tenants", lane.offset() + bucket, splitOff));
        set(connection, subscription, lane, Sql.of("last_bucket = ?", bucket - 1));
    }

    private void separate(Connection connection, int subscription, Lane shared, String tenant, int offset)
            throws SQLException {
        copy(connection, subscription, shared, Sql.of("?, FALSE, ?, ''", offset + shared.number(), tenant));
        set(
                connection,
                subscription,
                shared,
                Sql.of("without_tenants = ?", shared.tenants().less(tenant).without()));
    }

    /** The new lane's own values are its number, whether it is split off, and its tenants. */
    private void copy(Connection connection, int subscription, Lane lane, Sql own) throws SQLException {
        db.sql("""
                INSERT INTO waybill_cursor (first_bucket, split_off, tenant, without_tenants,
                                            stamp, subscription_id, last_bucket, position, moved_at, slow_until, paused)
                SELECT ?, ?, subscription_id, last_bucket, position, moved_at, slow_until, paused
                FROM waybill_cursor WHERE ?""", own, Stamp.draw(), Cursors.row(subscription, lane.number())).execute(connection);
    }

    private void set(Connection connection, int subscription, Lane lane, Sql assignments) throws SQLException {
        db.sql(
                        "UPDATE waybill_cursor SET ?, stamp = ? WHERE ?",
                        assignments,
                        Stamp.draw(),
                        Cursors.row(subscription, lane.number()))
                .execute(connection);
    }

    private void remove(Connection connection, int subscription, Lane lane) throws SQLException {
        db.sql("DELETE FROM waybill_cursor WHERE ?", Cursors.row(subscription, lane.number()))
                .execute(connection);
    }

    private static int offsetOf(Cursors cursors, String tenant) {
        return cursors.find(lane -> lane.tenants().only().equals(tenant))
                .map(Lane::offset)
                .orElseGet(() -> IntStream.iterate(BucketRange.ALL.size(), offset -> offset + BucketRange.ALL.size())
                        .filter(offset ->
                                cursors.find(lane -> lane.offset() == offset).isEmpty())
                        .findFirst()
                        .orElseThrow());
    }
}
