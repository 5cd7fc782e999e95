package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The record of the messages that inboxes dropped as stale. */
public record StaleStore(Dialect db) {

    /** A message that was dropped. */
    public record Drop(String inbox, Reports.Summary message, Instant at, String reason) {}

    /** The time of an incoming event, or how far the log is pruned if the event is gone. */
    public Optional<Instant> timeOf(Connection connection, String source, String key, long version)
            throws SQLException {
        Sql event = db.sql("l.key {exactly ?} AND source = ? AND sender_version = ?", key, source, version);
        Query query = db.sql("""
                SELECT {time COALESCE(
                    (SELECT occurred_at FROM waybill_log l {index by_key} WHERE ? ORDER BY l.key DESC, position DESC LIMIT 1),
                    (SELECT MAX(occurred_at) FROM waybill_outbox l WHERE ?),
                    pruned_until)}
                FROM waybill_installation""", event, event);
        return query.one(connection, row -> Optional.ofNullable(Columns.optionalInstant(row, 1)));
    }

    public void add(Connection connection, List<Drop> drops) throws SQLException {
        for (List<Drop> portion : Portions.of(drops)) {
            Sql rows = Sql.join(", ", portion, drop -> {
                Reports.Summary message = drop.message();
                return Sql.row(
                        drop.inbox(),
                        message.storedSource(),
                        message.id(),
                        message.type(),
                        message.storedKey(),
                        drop.reason(),
                        message.time(),
                        drop.at());
            });
            db.sql("""
                    INSERT INTO waybill_stale (inbox, source, event_id, type, {quoted key}, reason, occurred_at, dropped_at)
                    VALUES ?""", rows).execute(connection);
        }
    }

    /** Newest first. */
    public List<Drop> find(Connection connection, TenantFilter whose, InboxStore.By by, String value, int limit)
            throws SQLException {
        Sql found = by == InboxStore.By.ID
                ? db.sql("{index by_id} WHERE event_id = ? AND ?", value, whose.admitting(db))
                : withKey(connection, whose, value);
        Query query = db.sql("""
                SELECT inbox, {time dropped_at}, reason, 0, event_id, source, type, l.key, 0, {time occurred_at}
                FROM waybill_stale l ? ORDER BY id + 0 DESC LIMIT ?""", found, limit);
        return query.all(
                connection,
                row -> new Drop(
                        Columns.text(row, 1), Columns.summary(row, 4), Columns.instant(row, 2), Columns.text(row, 3)));
    }

    public void remove(Connection connection, TenantFilter whose, String key) throws SQLException {
        rows().delete(
                        connection,
                        db.sql("SELECT id FROM waybill_stale l ?", withKey(connection, whose, key))
                                .numbers(connection));
    }

    /** Commits. Removes so many that are past the claim window, and returns how many went. */
    public int prune(Connection connection, int limit) throws SQLException {
        Query old = db.sql("""
                SELECT id FROM waybill_stale {index by_age}
                WHERE dropped_at < (SELECT {now} - {interval {millis claim_retention} * 1000} FROM waybill_installation WHERE id = 1)
                ORDER BY dropped_at LIMIT ? FOR UPDATE SKIP LOCKED""", limit);
        return db.transaction(connection, () -> rows().delete(connection, old.numbers(connection)));
    }

    private NumberedRows rows() {
        return NumberedRows.byId(db, "waybill_stale");
    }

    private Sql withKey(Connection connection, TenantFilter whose, String key) throws SQLException {
        return db.sql(
                "{index by_key} WHERE l.key IN ?",
                Sql.list(whose.formsIn(db, connection, "waybill_stale", "l.key", key)));
    }
}
