package dev.waybill.internal.store;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** FAILED events. Their errors are grouped here and not in SQL, where each database has its own regular expressions. */
public record FailureStore(Dialect db, TenantFilter whose) {

    private static final int ROWS_AT_ONCE = 10_000;
    private static final String FIRST_FRAME = "\n\tat ";

    private record Place(long position, int subscription) {}

    /** It has only the beginning of the error. */
    private record Row(long position, String error, Instant failedAt, long waitingBehind) {}

    /** Answers whether to go on. */
    private interface Visitor {
        boolean visit(Row row, String group);
    }

    public List<FailedEvent> list(Connection connection, Failures selection, int limit) throws SQLException {
        List<Place> places = oldest(connection, selection, limit);
        if (places.isEmpty()) {
            return List.of();
        }
        Query query = db.sql(
                """
                SELECT s.name, p.attempts, {text p.error}, {time p.failed_at}, ?
                FROM waybill_pending p {index PRIMARY}
                {join} waybill_subscription s ON s.id = p.subscription_id
                {join} waybill_log l ON l.position = p.position
                WHERE p.position IN ? AND (p.position, p.subscription_id) IN ?
                ORDER BY p.position, p.subscription_id""",
                db.sql(Columns.SUMMARY),
                Sql.list(places.stream().map(Place::position).toList()),
                Sql.list(places.stream()
                        .map(place -> Sql.list(List.of(place.position(), place.subscription())))
                        .toList()));
        return query.all(
                connection,
                row -> new Reports.Failure(
                        Columns.text(row, 1),
                        Columns.summary(row, 5),
                        row.getInt(2),
                        Columns.text(row, 3),
                        Columns.instant(row, 4)));
    }

    /** The largest first. */
    public List<FailureGroup> groups(Connection connection, Failures selection, int limit) throws SQLException {
        Sql waiting = db.sql("""
                GREATEST(0, (SELECT COUNT(*) - 1 FROM waybill_pending w {index by_key}
                             WHERE w.subscription_id = p.subscription_id AND w.order_key = p.order_key))""");
        List<FailureGroup> groups = new ArrayList<>();
        for (Map.Entry<Integer, String> each :
                subscriptions(connection, selection).entrySet()) {
            groups.addAll(groups(connection, selection, each.getKey(), each.getValue(), Long.MAX_VALUE, waiting));
        }
        return groups.stream().sorted(largestFirst()).limit(limit).toList();
    }

    /** The errors of a subscription's selected events up to a position, as their groups have them, the commonest first. */
    public List<String> errors(Connection connection, Failures selection, int subscription, long through)
            throws SQLException {
        return groups(connection, selection, subscription, "", through, Sql.of("0")).stream()
                .sorted(largestFirst())
                .map(FailureGroup::error)
                .toList();
    }

    /** The positions of the oldest so many, by subscription. */
    public Map<Integer, List<Long>> find(Connection connection, Failures selection, int limit) throws SQLException {
        return oldest(connection, selection, limit).stream()
                .collect(groupingBy(Place::subscription, TreeMap::new, mapping(Place::position, toList())));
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

    private List<Place> oldest(Connection connection, Failures selection, int limit) throws SQLException {
        if (selection.group() == null) {
            return db.sql(
                            "SELECT position, subscription_id FROM ? ORDER BY position, subscription_id LIMIT ?",
                            selected(selection),
                            limit)
                    .all(connection, row -> new Place(row.getLong(1), row.getInt(2)));
        }
        List<Place> places = new ArrayList<>();
        for (int subscription : subscriptions(connection, selection).keySet()) {
            int enough = places.size() + limit;
            scan(connection, selection, subscription, Sql.of("0"), (row, group) -> {
                places.add(new Place(row.position(), subscription));
                return places.size() < enough;
            });
        }
        return places.stream()
                .sorted(Comparator.comparingLong(Place::position).thenComparingInt(Place::subscription))
                .limit(limit)
                .toList();
    }

    private Collection<FailureGroup> groups(
            Connection connection, Failures selection, int subscription, String name, long through, Sql waiting)
            throws SQLException {
        Map<String, FailureGroup> groups = new HashMap<>();
        scan(connection, selection, subscription, waiting, (row, group) -> {
            if (row.position() <= through) {
                String example = groups.containsKey(group) ? "" : ErrorGroups.headline(row.error());
                groups.merge(
                        group,
                        new Reports.Group(name, group, example, 1, row.waitingBehind(), row.failedAt(), row.failedAt()),
                        FailureStore::joined);
            }
            return row.position() < through;
        });
        return groups.values();
    }

    /** Visits one subscription's selected rows, oldest first. */
    private void scan(Connection connection, Failures selection, int subscription, Sql waiting, Visitor visitor)
            throws SQLException {
        Sql beginning = db.sql("{text LEFT(error, 1000)}");
        List<Row> rows = List.of();
        do {
            long after = rows.isEmpty() ? 0 : rows.get(rows.size() - 1).position();
            Query query = db.sql(
                    """
                    SELECT position, LEFT(?, COALESCE(NULLIF(POSITION(? IN ?), 0), 1000)), {time failed_at}, ?
                    FROM ? AND subscription_id = ? AND position > ? ORDER BY position LIMIT ?""",
                    beginning,
                    FIRST_FRAME,
                    beginning,
                    waiting,
                    selected(selection),
                    subscription,
                    after,
                    ROWS_AT_ONCE);
            rows = query.all(
                    connection,
                    row -> new Row(row.getLong(1), Columns.text(row, 2), Columns.instant(row, 3), row.getLong(4)));
            for (Row row : rows) {
                String group = ErrorGroups.of(row.error());
                if ((selection.group() == null || group.equals(selection.group())) && !visitor.visit(row, group)) {
                    return;
                }
            }
        } while (rows.size() == ROWS_AT_ONCE);
    }

    /** The names of those that the selection covers, by their ids. */
    private Map<Integer, String> subscriptions(Connection connection, Failures selection) throws SQLException {
        String name = selection.subscription();
        return db.sql(
                        "SELECT id, name FROM waybill_subscription WHERE ?",
                        name == null ? Sql.TRUE : Sql.of("id = ?", idOf(name)))
                .map(connection, row -> row.getInt(1), row -> Columns.text(row, 2));
    }

    private static FailureGroup joined(FailureGroup older, FailureGroup newer) {
        return new Reports.Group(
                older.subscription(),
                older.error(),
                older.example(),
                older.count() + newer.count(),
                older.waitingBehind() + newer.waitingBehind(),
                Collections.min(List.of(older.firstFailed(), newer.firstFailed())),
                Collections.max(List.of(older.lastFailed(), newer.lastFailed())));
    }

    private static Comparator<FailureGroup> largestFirst() {
        return Comparator.comparingLong((FailureGroup group) -> -group.count())
                .thenComparing(FailureGroup::subscription)
                .thenComparing(FailureGroup::error);
    }

    /** The selected rows as {@code p}, of any group. */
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
        String text = selection.errorText();
        if (text != null) {
            // A database may lower fewer letters than Java does, and must still find the text as it was typed.
            filters.add(db.sql(
                    "(POSITION(? IN {text LOWER(error)}) > 0 OR POSITION(? IN {text error}) > 0)",
                    text.toLowerCase(Locale.ROOT),
                    text));
        }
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
