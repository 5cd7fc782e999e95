package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.SealedTypeStore.IndexRow;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

record MySqlPayloads(Namespace namespace) implements PayloadStore {

    @Override
    public List<Row> rows(Connection connection, Table table, Filter filter, long after, long through, int limit)
            throws SQLException {
        return Sql.of(
                        "SELECT ?, event_id, source, CAST(type AS BINARY) FROM ? e WHERE ? AND ? BETWEEN ? AND ? ORDER BY 1 LIMIT ?",
                        number(table),
                        name(table),
                        condition(filter),
                        number(table),
                        after + 1,
                        through,
                        limit)
                .all(
                        connection,
                        row -> new Row(
                                table,
                                row.getLong(1),
                                Columns.text(row, 2),
                                Columns.text(row, 3),
                                Columns.text(row, 4)));
    }

    @Override
    public Optional<Long> numberAhead(Connection connection, Table table, long after, int rows) throws SQLException {
        return Sql.of(
                        "SELECT ? FROM ? WHERE ? > ? ORDER BY 1 LIMIT 1 OFFSET ?",
                        number(table),
                        name(table),
                        number(table),
                        after,
                        rows - 1)
                .first(connection, row -> row.getLong(1));
    }

    @Override
    public Optional<byte[]> payload(Connection connection, Row row) throws SQLException {
        return Sql.of("SELECT payload FROM ? WHERE ?", name(row.table()), only(row))
                .first(connection, found -> found.getBytes(1));
    }

    @Override
    public Optional<StoredEvent> event(Connection connection, Row row) throws SQLException {
        Sql columns = row.table() == Table.SCHEDULED
                ? Sql.of(
                        "0, ?, content_type, headers, payload, FALSE, NULL",
                        Columns.micros("COALESCE(occurred_at, due_at)"))
                : Sql.of(
                        "key_version, ?, content_type, headers, payload, incoming, sender_version",
                        Columns.micros("occurred_at"));
        return Sql.of(
                        "SELECT event_id, source, CAST(type AS BINARY), `key`, ? FROM ? WHERE ?",
                        columns,
                        name(row.table()),
                        only(row))
                .first(connection, found -> Columns.event(found, row.number(), 1));
    }

    @Override
    public boolean replacePayload(Connection connection, Row row, byte[] payload) throws SQLException {
        return Sql.of(
                                "UPDATE ? SET size = ? + COALESCE(LENGTH(headers), 0), payload = ? WHERE ?",
                                name(row.table()),
                                payload.length,
                                payload,
                                only(row))
                        .execute(connection)
                == 1;
    }

    /** In the order that a skip moves an error, so that none slips between the two. */
    @Override
    public void replaceErrors(Connection connection, long position, String text) throws SQLException {
        namespace
                .sql("UPDATE waybill_pending SET error = ? WHERE position = ? AND error IS NOT NULL", text, position)
                .execute(connection);
        namespace
                .sql("UPDATE waybill_dropped SET error = ? WHERE position = ? AND error IS NOT NULL", text, position)
                .execute(connection);
    }

    @Override
    public List<String> entriesOf(Connection connection, String id, String source) throws SQLException {
        return namespace
                .sql("SELECT entry FROM waybill_blind_index WHERE event_id = ? AND source = ?", id, source)
                .all(connection, row -> Columns.text(row, 1));
    }

    @Override
    public List<IndexRow> withEntries(Connection connection, List<String> entries) throws SQLException {
        return namespace
                .sql("SELECT event_id, source, entry FROM waybill_blind_index WHERE entry IN (?)", list(entries))
                .all(connection, row -> new IndexRow(Columns.text(row, 1), Columns.text(row, 2), Columns.text(row, 3)));
    }

    @Override
    public void removeEntriesOf(Connection connection, String id, String source) throws SQLException {
        namespace
                .sql("DELETE FROM waybill_blind_index WHERE event_id = ? AND source = ?", id, source)
                .execute(connection);
    }

    @Override
    public Optional<String> firstEntryFrom(Connection connection, String text) throws SQLException {
        return namespace
                .sql("SELECT entry FROM waybill_blind_index WHERE entry >= ? ORDER BY entry LIMIT 1", text)
                .first(connection, row -> Columns.text(row, 1));
    }

    @Override
    public long countEntries(Connection connection, String from, String before) throws SQLException {
        return namespace
                .sql("SELECT COUNT(*) FROM waybill_blind_index WHERE entry >= ? AND entry < ?", from, before)
                .number(connection);
    }

    private Sql condition(Filter filter) {
        if (filter instanceof WithKey withKey) {
            return Sql.of("`key` = ?", withKey.key());
        }
        if (filter instanceof WithEntry withEntry) {
            return namespace.sql(
                    "(event_id, source) IN (SELECT event_id, source FROM waybill_blind_index WHERE entry IN (?))",
                    list(withEntry.entries()));
        }
        if (filter instanceof Unindexed unindexed) {
            return namespace.sql("""
                    CAST(type AS BINARY) = ? AND (
                        SELECT 1 FROM waybill_blind_index b WHERE b.event_id = e.event_id AND b.source = e.source LIMIT 1
                    ) IS NULL""", unindexed.type());
        }
        return Sql.of("LOCATE(?, payload) > 0", ((Containing) filter).text());
    }

    private static Sql list(List<String> entries) {
        return Sql.join(", ", entries, entry -> Sql.of("?", entry));
    }

    private static Sql only(Row row) {
        return Sql.of("? = ? AND event_id = ?", number(row.table()), row.number(), row.id());
    }

    private Sql name(Table table) {
        return namespace.sql("waybill_" + table.name().toLowerCase(Locale.ROOT));
    }

    private static Sql number(Table table) {
        return Sql.of(table == Table.LOG ? "position" : "seq");
    }
}
