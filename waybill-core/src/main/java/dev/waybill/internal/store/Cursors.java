package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Where a subscription's lanes stand, as they were read. Each event belongs to exactly one. */
public record Cursors(List<Lane> lanes) {

    /** One lane. Only a tenant's own can be paused apart from its subscription. */
    public record Lane(
            int number,
            BucketRange buckets,
            LaneTenants tenants,
            long position,
            boolean splitOff,
            boolean paused,
            Instant movedAt) {

        /** Whether an event named {@code l} is the lane's. */
        public Sql owns(Dialect db) {
            return owns(db.sql("{tenant l.source}"));
        }

        /** The same of a pending row named {@code l}. */
        public Sql ownsPending() {
            return owns(Sql.of("l.tenant"));
        }

        private Sql owns(Sql tenant) {
            return Sql.of("l.bucket BETWEEN ? AND ? AND ?", buckets.first(), buckets.last(), tenants.including(tenant));
        }

        boolean isShared() {
            return tenants.only().isEmpty();
        }

        /** What its number adds to its first bucket. All the lanes of a tenant have the same. */
        int offset() {
            return number - buckets.first();
        }
    }

    static Cursors of(Dialect db, Connection connection, int subscription) throws SQLException {
        return new Cursors(read(db, connection, Sql.of("subscription_id = ? ORDER BY first_bucket", subscription)));
    }

    /** Empty if there is no such lane. */
    public static Optional<Lane> one(Dialect db, Connection connection, LaneRef lane) throws SQLException {
        return read(db, connection, row(lane.subscription(), lane.number())).stream()
                .findFirst();
    }

    /** The same, once it has the lane's lock. */
    public static Optional<Lane> lock(Dialect db, Connection connection, LaneRef lane) throws SQLException {
        return read(db, connection, Sql.of("? FOR UPDATE", row(lane.subscription(), lane.number()))).stream()
                .findFirst();
    }

    /** The lanes that a query finds, given all that follows its WHERE. */
    static List<Lane> read(Dialect db, Connection connection, Sql where) throws SQLException {
        Query query = db.sql("""
                SELECT first_bucket, last_bucket, tenant, without_tenants, position, split_off, paused, {time moved_at}
                FROM waybill_cursor WHERE ?""", where);
        return query.all(
                connection,
                row -> new Lane(
                        row.getInt(1),
                        BucketRange.of(row.getInt(1), row.getInt(2)),
                        LaneTenants.read(row, 3),
                        row.getLong(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        Columns.instant(row, 8)));
    }

    public static Sql row(int subscription, int lane) {
        return Sql.of("subscription_id = ? AND first_bucket = ?", subscription, lane);
    }

    Cursors only(Predicate<Lane> wanted) {
        return new Cursors(lanes.stream().filter(wanted).toList());
    }

    /** Those that have any of these events. */
    Cursors of(TenantFilter whose) {
        String tenant = whose.tenant();
        return tenant == null ? this : only(lane -> lane.tenants().include(tenant));
    }

    Optional<Lane> find(Predicate<Lane> wanted) {
        return lanes.stream().filter(wanted).findFirst();
    }

    long hindmost() {
        return lanes.stream().mapToLong(Lane::position).min().orElse(0);
    }

    long foremost() {
        return lanes.stream().mapToLong(Lane::position).max().orElse(0);
    }

    /** The first buckets of the shared lanes that no node has split off, in order. */
    List<Integer> lasting() {
        return lanes.stream()
                .filter(lane -> lane.isShared() && !lane.splitOff())
                .map(Lane::number)
                .toList();
    }

    /** The tenants that have these lanes as their own, sorted. */
    List<String> owners() {
        return lanes.stream()
                .filter(lane -> !lane.isShared())
                .map(lane -> lane.tenants().only())
                .distinct()
                .sorted()
                .toList();
    }

    Lane owner(int bucket, String tenant) {
        return find(lane -> lane.buckets().contains(bucket) && lane.tenants().include(tenant))
                .orElseThrow();
    }

    /** Whether an event named {@code l} is ahead of the cursor of its lane. */
    Sql ahead(Dialect db) {
        return any(lane -> Sql.of("l.position > ? AND ?", lane.position(), lane.owns(db)));
    }

    /** Whether the condition of any lane holds. */
    Sql any(Function<Lane, Sql> condition) {
        return lanes.isEmpty() ? Sql.FALSE : Sql.of("(?)", Sql.join(" OR ", lanes, condition));
    }
}
