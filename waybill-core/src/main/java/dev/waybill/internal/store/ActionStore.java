package dev.waybill.internal.store;

import dev.waybill.Operations;
import dev.waybill.internal.store.jdbc.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The record of what operators have done. */
public record ActionStore(Dialect db) {

    /** How a retry or a skip is described: the positions, the error, and any tenant. */
    private static final Pattern WITH_ERROR = Pattern.compile(
            "(.*? (?:at|from) position (\\d+)(?: to (\\d+))?), with .*?(, for the tenant \"[^\"]*\"|, without a tenant)?");

    /** Returns the action's id. Its subject is a subscription's name, an inbox's, or empty. */
    public long add(Connection connection, String actor, String action, String subject, String detail, String reason)
            throws SQLException {
        return db.sql("""
                INSERT INTO waybill_action (done_at, actor, action, subscription, detail, reason)
                VALUES ({now}, ?, ?, ?, ?, ?)""", actor, action, subject, detail, reason).insert(connection);
    }

    /** Under the name that the subscription has now. */
    public long add(Connection connection, String actor, String action, int subscription, String detail, String reason)
            throws SQLException {
        String name = db.sql("SELECT name FROM waybill_subscription WHERE id = ?", subscription)
                .one(connection, row -> Columns.text(row, 1));
        return add(connection, actor, action, name, detail, reason);
    }

    /** Takes the error out of each retry or skip that may have been of an event at one of these positions. */
    public void forgetErrors(Connection connection, List<Long> positions) throws SQLException {
        Map<Long, String> details = db.sql(
                        "SELECT id, detail FROM waybill_action WHERE action IN (?, ?)", "retry", "skip")
                .map(connection, row -> row.getLong(1), row -> Columns.text(row, 2));
        for (Map.Entry<Long, String> action : details.entrySet()) {
            Matcher parts = WITH_ERROR.matcher(action.getValue());
            if (parts.matches()) {
                long first = Long.parseLong(parts.group(2));
                long last = parts.group(3) == null ? first : Long.parseLong(parts.group(3));
                if (positions.stream().anyMatch(position -> position >= first && position <= last)) {
                    db.sql(
                                    "UPDATE waybill_action SET detail = ? WHERE id = ?",
                                    parts.group(1) + Objects.requireNonNullElse(parts.group(4), ""),
                                    action.getKey())
                            .execute(connection);
                }
            }
        }
    }

    /** Newest first. */
    public List<Operations.Action> list(Connection connection, long before, int limit) throws SQLException {
        Query query = db.sql("""
                SELECT id, {time done_at}, actor, action, subscription, detail, reason FROM waybill_action
                WHERE id < ? ORDER BY id DESC LIMIT ?""", before, limit);
        return query.all(
                connection,
                row -> new Reports.Change(
                        row.getLong(1),
                        Columns.instant(row, 2),
                        Columns.text(row, 3),
                        Columns.text(row, 4),
                        Columns.text(row, 5),
                        Columns.text(row, 6),
                        Columns.text(row, 7)));
    }
}
