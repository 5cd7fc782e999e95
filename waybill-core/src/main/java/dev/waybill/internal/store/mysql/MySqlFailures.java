package dev.waybill.internal.store.mysql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.internal.store.FailureStore;
import dev.waybill.internal.store.Reports;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

record MySqlFailures(Namespace namespace, PendingRows pending) implements FailureStore {
    @Override
    public List<FailedEvent> list(Connection connection, Failures selection, int limit) throws SQLException {
        return namespace
                .sql("""
                        SELECT s.name, p.attempts, CAST(p.error AS BINARY), ?, ?
                        FROM (?) f
                        STRAIGHT_JOIN waybill_pending p ON p.position = f.position AND p.subscription_id = f.subscription_id
                        STRAIGHT_JOIN waybill_subscription s ON s.id = f.subscription_id
                        STRAIGHT_JOIN waybill_log l ON l.position = f.position
                        ORDER BY f.position, f.subscription_id""", Columns.micros("p.failed_at"), Columns.SUMMARY, oldest(selection, limit))
                .all(
                        connection,
                        row -> new Reports.Failure(
                                Columns.text(row, 1),
                                Columns.summary(row, 5),
                                row.getInt(2),
                                Columns.text(row, 3),
                                Columns.instant(row, 4)));
    }

    @Override
    public List<FailureGroup> groups(Connection connection, Failures selection, int limit) throws SQLException {
        return namespace
                .sql(
                        """
                        SELECT (SELECT name FROM waybill_subscription WHERE id = p.subscription_id) AS name, error_group,
                               COUNT(*) AS size,
                               SUM(GREATEST(0, (SELECT COUNT(*) - 1 FROM waybill_pending w FORCE INDEX (by_key)
                                                WHERE w.subscription_id = p.subscription_id AND w.order_key = p.order_key))),
                               ?, ?
                        FROM ? GROUP BY subscription_id, error_group ORDER BY size DESC, name, error_group LIMIT ?""",
                        Columns.micros("MIN(failed_at)"),
                        Columns.micros("MAX(failed_at)"),
                        selected(selection),
                        limit)
                .all(
                        connection,
                        row -> new Reports.Group(
                                Columns.text(row, 1),
                                Columns.text(row, 2),
                                row.getLong(3),
                                row.getLong(4),
                                Columns.instant(row, 5),
                                Columns.instant(row, 6)));
    }

    @Override
    public Map<Integer, List<Long>> find(Connection connection, Failures selection, int limit) throws SQLException {
        return oldest(selection, limit).all(connection, row -> Map.entry(row.getInt(1), row.getLong(2))).stream()
                .collect(groupingBy(Map.Entry::getKey, TreeMap::new, mapping(Map.Entry::getValue, toList())));
    }

    @Override
    public List<Long> lock(Connection connection, int subscription, List<Long> positions) throws SQLException {
        List<Long> failed = new ArrayList<>();
        for (List<Long> portion : Lists.portions(positions)) {
            failed.addAll(
                    Sql.of("SELECT i.n FROM ? WHERE state = 'failed' FOR UPDATE", pending.at(subscription, portion))
                            .numbers(connection));
        }
        return failed;
    }

    @Override
    public int retry(Connection connection, int subscription, List<Long> positions) throws SQLException {
        int retried = 0;
        for (List<Long> portion : Lists.portions(positions)) {
            retried += Sql.of("""
                    UPDATE ? SET state = 'due', attempts = 0, due_at = UTC_TIMESTAMP(6), failed_at = NULL, displaced_token = NULL
                    WHERE state = 'failed'""", pending.at(subscription, portion)).execute(connection);
        }
        return retried;
    }

    @Override
    public void skip(Connection connection, int subscription, List<Long> positions, long action) throws SQLException {
        pending.drop(connection, subscription, positions, "skipped", action);
    }

    private Sql oldest(Failures selection, int limit) {
        return Sql.of(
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
        List<Sql> filters = new ArrayList<>();
        filter(filters, "subscription_id = ?", subscription == null ? null : idOf(subscription));
        filter(
                filters,
                "position IN (?)",
                positions == null ? null : Sql.join(", ", positions, each -> Sql.of("?", each)));
        filter(filters, "position IN (SELECT position FROM waybill_log WHERE event_id = ?)", selection.id());
        filter(filters, "?", type == null ? null : Columns.matches("type", List.of(type)));
        filter(filters, "error_group = ?", selection.group());
        filter(filters, "INSTR(CAST(error AS BINARY), ?) > 0", selection.errorText());
        filter(filters, "failed_at >= ?", selection.since());
        filter(filters, "failed_at < ?", selection.until());
        filter(
                filters,
                "(position, subscription_id) > ?",
                after == null ? null : Sql.of("(?, ?)", after, idOf(selection.afterSubscription())));
        filters.add(Sql.of("state = 'failed'"));
        return namespace.sql(
                "waybill_pending p FORCE INDEX (by_state) WHERE ?", Sql.join(" AND ", filters, each -> each));
    }

    private void filter(List<Sql> filters, String condition, @Nullable Object value) {
        if (value != null) {
            filters.add(namespace.sql(condition, value));
        }
    }

    private Sql idOf(@Nullable String subscription) {
        return namespace.sql("(SELECT subscription_id FROM waybill_subscription_name WHERE name = ?)", subscription);
    }
}
