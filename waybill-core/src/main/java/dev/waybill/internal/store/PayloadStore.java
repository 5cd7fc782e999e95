package dev.waybill.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Stored payloads and their index entries, wherever an event is. */
public record PayloadStore(Dialect db) {

    /** In the order that an event passes through them, so that a walk in this order misses none. */
    public enum Table {
        SCHEDULED,
        OUTBOX,
        LOG;

        String sqlName() {
            return "waybill_" + name().toLowerCase(Locale.ROOT);
        }

        String number() {
            return this == LOG ? "position" : "seq";
        }

        Row row(ResultSet row) throws SQLException {
            return new Row(this, row.getLong(1), Columns.text(row, 2), Columns.text(row, 3), Columns.text(row, 4));
        }
    }

    /** Which events. */
    public sealed interface Filter {}

    public record WithKey(String key, TenantFilter whose) implements Filter {}

    public record WithEntry(List<String> entries) implements Filter {}

    /** Those whose payloads have this text. */
    public record Containing(String text) implements Filter {}

    /** Those whose payloads have one of some texts, and those of some types that have one text or lack another. */
    public record OfSubject(List<String> texts, List<String> types, String having, String lacking) implements Filter {}

    /** Those of a type that have no index entry. */
    public record Unindexed(String type) implements Filter {}

    /** An event's row. Its number is its position, or before the log its seq. */
    public record Row(Table table, long number, String id, String source, String type) {}

    /** The first of those whose numbers are past {@code after}, and at most {@code through}. */
    public List<Row> rows(Connection connection, Table table, Filter filter, long after, long through, int limit)
            throws SQLException {
        // A few events are found by their index and then sorted, whatever the limit tempts a planner to.
        Sql order = Sql.of(table.number() + (filter instanceof WithEntry || filter instanceof WithKey ? " + 0" : ""));
        return db.sql(
                        "SELECT " + table.number() + ", event_id, source, {text type} FROM " + table.sqlName()
                                + " l WHERE ? AND ? BETWEEN ? AND ? ORDER BY ? LIMIT ?",
                        condition(connection, table, filter),
                        order,
                        after + 1,
                        through,
                        order,
                        limit)
                .all(connection, table::row);
    }

    /** The number of the row that is so many past {@code after}. Empty if there are fewer. */
    public Optional<Long> numberAhead(Connection connection, Table table, long after, int rows) throws SQLException {
        return db.sql(
                        "SELECT %1$s FROM %2$s WHERE %1$s > ? ORDER BY 1 LIMIT 1 OFFSET ?"
                                .formatted(table.number(), table.sqlName()),
                        after,
                        rows - 1)
                .first(connection, row -> row.getLong(1));
    }

    /** Empty if the row has moved on or gone. */
    public Optional<byte[]> payload(Connection connection, Row row) throws SQLException {
        return event(connection, row).map(StoredEvent::payload);
    }

    /** The whole event, with the row's number as its position. Empty if the row has moved on or gone. */
    public Optional<StoredEvent> event(Connection connection, Row row) throws SQLException {
        String columns = row.table() == Table.SCHEDULED
                ? Columns.SCHEDULED_EVENT.formatted("COALESCE(occurred_at, due_at)")
                : Columns.EVENT;
        return db.sql("SELECT " + columns + " FROM " + row.table().sqlName() + " l WHERE ?", only(row))
                .first(connection, found -> Columns.event(found, row.number(), 1));
    }

    /** Not for the outbox, which the sequencer copies without a lock. False if the row has moved on or gone. */
    public boolean replacePayload(Connection connection, Row row, byte[] payload) throws SQLException {
        Query update = db.sql("UPDATE " + row.table().sqlName() + " SET ? WHERE ?", db.setPayload(payload), only(row));
        return update.execute(connection) == 1;
    }

    /** Overwrites each error that is kept for an event of the log. It leaves text, which shows that there was an attempt. */
    public void replaceErrors(Connection connection, long position, String text) throws SQLException {
        // In the order that a skip moves an error, so that none slips between the two.
        for (String table : List.of("waybill_pending", "waybill_dropped")) {
            db.sql("UPDATE " + table + " SET error = ? WHERE position = ? AND error IS NOT NULL", text, position)
                    .execute(connection);
        }
        new DeliveryLog(db).replaceAnswers(connection, position, text);
    }

    public List<String> entriesOf(Connection connection, String id, String source) throws SQLException {
        return db.sql("SELECT entry FROM waybill_blind_index WHERE event_id = ? AND source = ?", id, source)
                .all(connection, row -> Columns.text(row, 1));
    }

    /** The rows that have one of these entries. */
    public List<IndexRow> withEntries(Connection connection, List<String> entries) throws SQLException {
        return db.sql("SELECT event_id, source, entry FROM waybill_blind_index WHERE entry IN ?", Sql.list(entries))
                .all(connection, row -> new IndexRow(Columns.text(row, 1), Columns.text(row, 2), Columns.text(row, 3)));
    }

    public void removeEntriesOf(Connection connection, String id, String source) throws SQLException {
        db.sql("DELETE FROM waybill_blind_index WHERE event_id = ? AND source = ?", id, source)
                .execute(connection);
    }

    /** The first entry that sorts at or after this text. */
    public Optional<String> firstEntryFrom(Connection connection, String text) throws SQLException {
        return db.sql("SELECT entry FROM waybill_blind_index WHERE entry >= ? ORDER BY entry LIMIT 1", text)
                .first(connection, row -> Columns.text(row, 1));
    }

    public long countEntries(Connection connection, String from, String before) throws SQLException {
        return db.sql("SELECT COUNT(*) FROM waybill_blind_index WHERE entry >= ? AND entry < ?", from, before)
                .number(connection);
    }

    private Sql condition(Connection connection, Table table, Filter filter) throws SQLException {
        if (filter instanceof WithKey withKey) {
            return table == Table.OUTBOX
                    ? withKey.whose().hasKey("l.key", withKey.key())
                    : Sql.of(
                            "l.key IN ?",
                            Sql.list(withKey.whose().formsIn(db, connection, table.sqlName(), "l.key", withKey.key())));
        }
        if (filter instanceof WithEntry withEntry) {
            return db.sql(
                    "(event_id, source) IN (SELECT event_id, source FROM waybill_blind_index WHERE entry IN ?)",
                    Sql.list(withEntry.entries()));
        }
        if (filter instanceof Unindexed unindexed) {
            return db.sql("""
                    {text type} = ? AND (
                        SELECT 1 FROM waybill_blind_index b WHERE b.event_id = l.event_id AND b.source = l.source LIMIT 1
                    ) IS NULL""", unindexed.type());
        }
        if (filter instanceof OfSubject subject) {
            return db.sql(
                    "(? OR ({text type} IN ? AND (? OR NOT (?))))",
                    subject.texts().isEmpty() ? Sql.FALSE : Sql.join(" OR ", subject.texts(), PayloadStore::has),
                    Sql.list(subject.types()),
                    has(subject.having()),
                    has(subject.lacking()));
        }
        return has(((Containing) filter).text());
    }

    private static Sql has(String text) {
        return Sql.of("POSITION(? IN payload) > 0", (Object) text.getBytes(UTF_8));
    }

    private static Sql only(Row row) {
        return Sql.of(row.table().number() + " = ? AND event_id = ?", row.number(), row.id());
    }
}
