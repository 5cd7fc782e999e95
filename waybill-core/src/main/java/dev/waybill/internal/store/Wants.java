package dev.waybill.internal.store;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription wants, also as conditions on an event named {@code l}.
 *
 * @param plainAfter the position past which the patterns alone decide
 */
public record Wants(Dialect db, int subscription, List<Wanted> patterns, long plainAfter, boolean incoming) {

    /** A pattern wants the events past a position, and those of its history if it has one. */
    record Wanted(TypePattern pattern, long after, @Nullable Instant historyFrom, long historyAfter) {}

    public static Wants of(Dialect db, Connection connection, int subscription) throws SQLException {
        record Row(Wanted wanted, long plainAfter, boolean incoming) {}
        Query query = db.sql("""
                SELECT t.pattern, t.after_position, {time t.history_from}, t.history_after,
                       GREATEST(t.after_position, s.replayed_through), s.wants_incoming
                FROM waybill_subscription s JOIN waybill_subscription_type t ON t.subscription_id = s.id
                WHERE s.id = ? ORDER BY t.pattern""", subscription);
        List<Row> rows = query.all(
                connection,
                row -> new Row(
                        new Wanted(
                                TypePattern.parse(Columns.text(row, 1)),
                                row.getLong(2),
                                Columns.optionalInstant(row, 3),
                                row.getLong(4)),
                        row.getLong(5),
                        row.getBoolean(6)));
        return new Wants(
                db,
                subscription,
                rows.stream().map(Row::wanted).toList(),
                rows.stream().mapToLong(Row::plainAfter).max().orElse(0),
                rows.stream().anyMatch(Row::incoming));
    }

    /** Whose claims a subscription's are. */
    public static String consumer(int subscription) {
        return "listener:" + subscription;
    }

    Wants only(Predicate<String> pattern) {
        List<Wanted> some = patterns.stream()
                .filter(each -> pattern.test(each.pattern().text()))
                .toList();
        return new Wants(db, subscription, some, plainAfter, incoming);
    }

    List<String> texts() {
        return patterns.stream().map(each -> each.pattern().text()).toList();
    }

    /** Whether it wants such an event at that position. */
    boolean includes(String type, boolean isIncoming, long position, Instant time) {
        return (incoming || !isIncoming)
                && patterns.stream()
                        .anyMatch(each -> each.pattern().matches(type)
                                && (position > each.after()
                                        || (each.historyFrom() != null
                                                && !time.isBefore(each.historyFrom())
                                                && position > each.historyAfter())));
    }

    /** Whether events like it are wanted now, however old it is. */
    Sql type() {
        return type(texts());
    }

    /** As {@link #includes}. */
    Sql event() {
        return patterns.isEmpty()
                ? Sql.FALSE
                : Sql.of(
                        "(?)",
                        Sql.join(
                                " OR ",
                                patterns,
                                each -> Sql.of(
                                        "? AND (l.position > ? OR ?)",
                                        type(List.of(each.pattern().text())),
                                        each.after(),
                                        each.historyFrom() == null
                                                ? Sql.FALSE
                                                : Sql.of(
                                                        "l.occurred_at >= ? AND l.position > ?",
                                                        each.historyFrom(),
                                                        each.historyAfter()))));
    }

    /** Whether an event ahead of a cursor is still to be delivered. */
    public Sql owed() {
        return db.sql("""
                ? AND (l.position > ?
                       OR (SELECT 1 FROM waybill_pending WHERE position = l.position AND subscription_id = ?) IS NULL
                      AND (SELECT 1 FROM waybill_claim
                           WHERE consumer = ? AND source = l.source AND event_id = l.event_id) IS NULL)""", event(), plainAfter, subscription, consumer(subscription));
    }

    private Sql type(List<String> texts) {
        return Sql.of(incoming ? "?" : "(l.incoming = FALSE AND ?)", Sql.matches("l.type", texts));
    }
}
