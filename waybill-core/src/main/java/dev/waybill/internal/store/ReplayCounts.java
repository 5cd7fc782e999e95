package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;

/** What a subscription has done about the events that a replay would bring it. */
public record ReplayCounts(Dialect db, TenantFilter whose, int subscription) {

    /** So that no statement takes long, however far back the replay goes. */
    private static final int POSITIONS_AT_ONCE = 100_000;

    /** Where an event stands. */
    public enum Standing {
        /** Or expired. */
        SKIPPED,
        FAILED,
        /** It will run, with or without the replay. */
        OWED,
        CLAIMED,
        /** The subscription has passed it without a claim: a relay has sent it, or it was not wanted then. */
        PASSED
    }

    /** Some events, and the position of the first. */
    public record Count(long events, long first) {
        public static final Count NONE = new Count(0, Long.MAX_VALUE);

        public Count plus(Count other) {
            return new Count(events + other.events, Math.min(first, other.first));
        }
    }

    /** Of the events of the subscription's types, from a position on. */
    public Map<Standing, Count> from(Connection connection, long from) throws SQLException {
        Wants wants = Wants.of(db, connection, subscription);
        Sql standing = db.sql(
                """
                CASE WHEN (SELECT 1 FROM waybill_dropped WHERE position = l.position AND subscription_id = ?) = 1 THEN 'SKIPPED'
                     ELSE COALESCE((SELECT CASE WHEN state = 'failed' THEN 'FAILED' ELSE 'OWED' END FROM waybill_pending
                                    WHERE position = l.position AND subscription_id = ?),
                                   CASE WHEN ? = 1 THEN 'CLAIMED' WHEN ? AND ? THEN 'OWED' ELSE 'PASSED' END) END""",
                subscription,
                subscription,
                claim(),
                Cursors.of(db, connection, subscription).ahead(db),
                wants.event());
        Map<Standing, Count> counts = new EnumMap<>(Standing.class);
        long head = new HistoryStore(db).head(connection);
        for (long low = from; low <= head; low += POSITIONS_AT_ONCE) {
            Query query = db.sql(
                    """
                    SELECT standing, COUNT(*), MIN(position) FROM (
                        SELECT l.position, ? AS standing FROM waybill_log l {index PRIMARY}
                        WHERE l.position >= ? AND l.position < ? AND ? AND ? AND ?
                    ) wanted GROUP BY standing""",
                    standing,
                    low,
                    low + POSITIONS_AT_ONCE,
                    HistoryStore.NOT_REMOVED,
                    wants.type(),
                    whose.admitting(db));
            query.map(
                            connection,
                            row -> Standing.valueOf(Columns.text(row, 1)),
                            row -> new Count(row.getLong(2), row.getLong(3)))
                    .forEach((each, count) -> counts.merge(each, count, Count::plus));
        }
        return counts;
    }

    /** The FAILED events that a listener's plain replay gives an older one to wait for, as {@link SubscriptionStore#reorder} does. */
    public long displaced(Connection connection, long from) throws SQLException {
        return db.sql(
                        """
                        SELECT COUNT(*) FROM waybill_pending p {index by_state}
                        WHERE state = 'failed' AND subscription_id = ? AND p.position > ? AND NOT uncertain AND ?
                          AND (SELECT 1 FROM waybill_log l {index by_key}
                               WHERE l.key = p.order_key AND l.position + 0 >= ? AND l.position + 0 < p.position AND ?
                                 AND ? IS NULL LIMIT 1) IS NOT NULL""",
                        subscription,
                        from,
                        whose.admittingPending(),
                        from,
                        Wants.of(db, connection, subscription).type(),
                        claim())
                .number(connection);
    }

    private Sql claim() {
        return db.sql(
                "(SELECT 1 FROM waybill_claim WHERE consumer = ? AND source = l.source AND event_id = l.event_id)",
                Wants.consumer(subscription));
    }
}
