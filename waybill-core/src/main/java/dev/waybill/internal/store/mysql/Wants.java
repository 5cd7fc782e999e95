package dev.waybill.internal.store.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription wants, as conditions on an event named {@code l}.
 *
 * @param plainAfter the position past which the patterns alone decide
 */
record Wants(Namespace namespace, int subscription, List<Pattern> patterns, long plainAfter, boolean incoming) {
    record Pattern(String text, long after, @Nullable Instant historyFrom, long historyAfter) {}

    static Wants of(Namespace namespace, Connection connection, int subscription) throws SQLException {
        record Row(Pattern pattern, long plainAfter, boolean incoming) {}
        List<Row> rows = namespace
                .sql("""
                        SELECT t.pattern, t.after_position, ?, GREATEST(t.after_position, s.replayed_through),
                               t.history_after, s.wants_incoming
                        FROM waybill_subscription s JOIN waybill_subscription_type t ON t.subscription_id = s.id
                        WHERE s.id = ? ORDER BY t.pattern""", Columns.micros("t.history_from"), subscription)
                .all(
                        connection,
                        row -> new Row(
                                new Pattern(
                                        Columns.text(row, 1),
                                        row.getLong(2),
                                        Columns.optionalInstant(row, 3),
                                        row.getLong(5)),
                                row.getLong(4),
                                row.getBoolean(6)));
        return new Wants(
                namespace,
                subscription,
                rows.stream().map(Row::pattern).toList(),
                rows.stream().mapToLong(Row::plainAfter).max().orElse(0),
                rows.stream().anyMatch(Row::incoming));
    }

    Wants only(Predicate<String> pattern) {
        return new Wants(
                namespace,
                subscription,
                patterns.stream().filter(each -> pattern.test(each.text())).toList(),
                plainAfter,
                incoming);
    }

    List<String> texts() {
        return patterns.stream().map(Pattern::text).toList();
    }

    /** Whether events like it are wanted now, however old it is. */
    Sql type() {
        return patterns.isEmpty() ? Sql.of("FALSE") : type(texts());
    }

    private Sql type(List<String> texts) {
        return Sql.of("((? OR l.incoming = 0) AND ?)", incoming, Columns.matches("l.type", texts));
    }

    Sql event() {
        return patterns.isEmpty()
                ? Sql.of("FALSE")
                : Sql.of(
                        "((?) IS TRUE)",
                        Sql.join(
                                " OR ",
                                patterns,
                                pattern -> Sql.of(
                                        "? AND (l.position > ? OR (l.occurred_at >= CAST(? AS DATETIME(6)) AND l.position > ?))",
                                        type(List.of(pattern.text())),
                                        pattern.after(),
                                        pattern.historyFrom(),
                                        pattern.historyAfter())));
    }

    /** Whether an event ahead of a cursor is still to be delivered. */
    Sql owed() {
        return namespace.sql("""
                ? AND (l.position > ?
                       OR (SELECT 1 FROM waybill_pending WHERE position = l.position AND subscription_id = ?) IS NULL
                      AND (SELECT 1 FROM waybill_claim
                           WHERE consumer = ? AND source = l.source AND event_id = l.event_id) IS NULL)""", event(), plainAfter, subscription, Claims.consumer(subscription));
    }

    /** Whether it is ahead of the cursor of its lane. */
    Sql ahead() {
        return namespace.sql("""
                l.position > (SELECT position FROM waybill_cursor
                              WHERE subscription_id = ? AND l.bucket BETWEEN first_bucket AND last_bucket)""", subscription);
    }
}
