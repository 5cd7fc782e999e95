package dev.waybill.internal.store;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** FAILED events. */
public record FailureStore(Dialect db, TenantFilter whose) {

    public List<FailedEvent> list(Connection connection, Failures selection, int limit) throws SQLException {
        Query query = db.sql("""
                SELECT s.name, p.attempts, {text p.error}, {time p.failed_at}, ?
                FROM (?) f
                {join} waybill_pending p ON p.position = f.position AND p.subscription_id = f.subscription_id
                {join} waybill_subscription s ON s.id = f.subscription_id
                {join} waybill_log l ON l.position = f.position
                ORDER BY f.position, f.subscription_id""", db.sql(Columns.SUMMARY), oldest(selection, limit));
        return query.all(
                connection,
                row -> new Reports.Failure(
                        Columns.text(row, 1),
                        Columns.summary(row, 5),
                        row.getInt(2),
                        Columns.text(row, 3),
                        Columns.instant(row, 4)));
    }

    public List<Operations.FailureGroup> groups(Connection connection, Failures selection, int limit)
            throws SQLException {
        Query query = db.sql("""
                SELECT (SELECT name FROM waybill_subscription WHERE id = p.subscription_id) AS name, error_group,
                       COUNT(*) AS size,
                       SUM(GREATEST(0, (SELECT COUNT(*) - 1 FROM waybill_pending w {index by_key}
                                        WHERE w.subscription_id = p.subscription_id AND w.order_key = p.order_key))),
                       {time MIN(failed_at)}, {time MAX(failed_at)}
                FROM ? GROUP BY subscription_id, error_group ORDER BY size DESC, name, error_group LIMIT ?""", selected(selection), limit);
        return query.all(
                connection,
                row -> new Reports.Group(
                        Columns.text(row, 1),
                        Columns.text(row, 2),
                        row.getLong(3),
                        row.getLong(4),
                        Columns.instant(row, 5),
                        Columns.instant(row, 6)));
    }

    /** The positions of the oldest so many, by subscription. */
    public Map<Integer, List<Long>> find(Connection connection, Failures selection, int limit) throws SQLException {
        return new TreeMap<>(oldest(selection, limit).groups(connection, row -> row.getInt(1), row -> row.getLong(2)));
    }

    /** Locks those of the events that are still FAILED, and returns them. */
    public List<Long> lock(Connection connection, int subscription, List<Long> positions) throws SQLException {
        return failed(subscription).lock(connection, positions);
    }

    /** Makes FAILED events due, with no attempts spent. Returns how many. */
    public int retry(Connection connection, int subscription, List<Long> positions) throws SQLException {
        Sql due = db.sql("state = 'due', attempts = 0, due_at = {now}, failed_at = NULL, displaced_token = NULL");
        return failed(subscription).update(connection, positions, due);
    }

    /** Commits. Removes so many records of skipped and expired events that are past the claim window and the log. */
    public int pruneDropped(Connection connection, int limit) throws SQLException {
        Query old = db.sql("""
                SELECT subscription_id, position FROM waybill_dropped d {index by_age}
                WHERE dropped_at < (SELECT {now} - {interval {millis claim_retention} * 1000} FROM waybill_installation WHERE id = 1)
                  AND (SELECT 1 FROM waybill_log WHERE position = d.position) IS NULL
                ORDER BY dropped_at LIMIT ? FOR UPDATE SKIP LOCKED""", limit);
        return db.transaction(connection, () -> {
            int removed = 0;
            for (Map.Entry<Integer, List<Long>> rows : old.groups(
                            connection, row -> row.getInt(1), row -> row.getLong(2))
                    .entrySet()) {
                removed += NumberedRows.byPosition(db, "waybill_dropped", rows.getKey())
                        .delete(connection, rows.getValue());
            }
            return removed;
        });
    }

    private NumberedRows failed(int subscription) {
        return NumberedRows.byPosition(db, "waybill_pending", subscription).where(Sql.of("state = 'failed'"));
    }

    private Query oldest(Failures selection, int limit) {
        return db.sql(
                "SELECT subscription_id, position FROM ? ORDER BY position, subscription_id LIMIT ?",
                selected(selection),
                limit);
    }

    /** The selected rows as {@code p}. */
    private Sql selected(Failures selection) {
        String subscription = selection.subscription();
        String type = selection.type();
        List<Long> positions = selection.positions();
        Long after = selection.afterPosition();
        List<Sql> filters = new ArrayList<>(List.of(Sql.of("state = 'failed'")));
        filter(filters, "subscription_id = ?", subscription == null ? null : idOf(subscription));
        filter(filters, "position IN ?", positions == null ? null : Sql.list(positions));
        filter(filters, "position IN (SELECT position FROM waybill_log WHERE event_id = ?)", selection.id());
        filter(filters, "?", type == null ? null : Sql.matches("type", List.of(type)));
        filters.add(whose.admittingPending());
        filter(filters, "error_group = ?", selection.group());
        filter(filters, "POSITION(? IN {text error}) > 0", selection.errorText());
        filter(filters, "failed_at >= ?", selection.since());
        filter(filters, "failed_at < ?", selection.until());
        filter(
                filters,
                "(position, subscription_id) > ?",
                after == null ? null : Sql.row(after, idOf(selection.afterSubscription())));
        return db.sql("waybill_pending p {index by_state} WHERE ?", Sql.join(" AND ", filters, each -> each));
    }

    private void filter(List<Sql> filters, String condition, @Nullable Object value) {
        if (value != null) {
            filters.add(db.sql(condition, value));
        }
    }

    private Sql idOf(@Nullable String subscription) {
        return db.sql("(SELECT subscription_id FROM waybill_subscription_name WHERE name = ?)", subscription);
    }
}
