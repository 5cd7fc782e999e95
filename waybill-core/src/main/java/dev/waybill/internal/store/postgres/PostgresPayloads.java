package dev.waybill.internal.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.SealedTypeStore.IndexRow;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

record PostgresPayloads(Namespace namespace) implements PayloadStore {

    @Override
    public List<Row> rows(Connection connection, Table table, Filter filter, long after, long through, int limit)
            throws SQLException {
        String condition;
        List<Object> arguments = new ArrayList<>();
        if (filter instanceof WithKey withKey) {
            condition = "key = ?";
            arguments.add(withKey.key());
        } else if (filter instanceof WithEntry withEntry) {
            condition =
                    "(event_id, source) IN (SELECT event_id, source FROM waybill_blind_index WHERE entry = ANY (?))";
            arguments.add(Sql.texts(withEntry.entries()));
        } else if (filter instanceof Unindexed unindexed) {
            condition = """
                    type = ? AND NOT EXISTS (
                        SELECT FROM waybill_blind_index b WHERE b.event_id = e.event_id AND b.source = e.source)""";
            arguments.add(unindexed.type());
        } else {
            condition = "position(? IN payload) > 0";
            arguments.add(((Containing) filter).text().getBytes(UTF_8));
        }
        arguments.addAll(List.of(after, through, limit));
        // A few events are found by their index and then sorted, whatever the limit tempts the planner to.
        String order = number(table) + (filter instanceof WithEntry ? " + 0" : "");
        return namespace
                .sql("SELECT " + number(table) + ", event_id, source, type FROM " + name(table) + " e WHERE "
                        + condition + " AND " + order + " > ? AND " + order + " <= ? ORDER BY " + order + " LIMIT ?")
                .all(
                        connection,
                        row -> new Row(table, row.getLong(1), row.getString(2), row.getString(3), row.getString(4)),
                        arguments.toArray());
    }

    @Override
    public Optional<Long> numberAhead(Connection connection, Table table, long after, int rows) throws SQLException {
        return namespace
                .sql("SELECT %1$s FROM %2$s WHERE %1$s > ? ORDER BY 1 LIMIT 1 OFFSET ?"
                        .formatted(number(table), name(table)))
                .first(connection, row -> row.getLong(1), after, rows - 1);
    }

    @Override
    public Optional<byte[]> payload(Connection connection, Row row) throws SQLException {
        return namespace
                .sql("SELECT payload FROM " + name(row.table()) + where(row))
                .first(connection, found -> found.getBytes(1), row.number(), row.id());
    }

    @Override
    public Optional<StoredEvent> event(Connection connection, Row row) throws SQLException {
        String columns = row.table() == Table.SCHEDULED
                ? "0, coalesce(occurred_at, due_at), content_type, headers, payload, false, NULL::bigint"
                : "key_version, occurred_at, content_type, headers, payload, incoming, sender_version";
        return namespace
                .sql("SELECT event_id, source, type, key, " + columns + " FROM " + name(row.table()) + where(row))
                .first(connection, found -> Columns.event(found, row.number(), 1), row.number(), row.id());
    }

    @Override
    public boolean replacePayload(Connection connection, Row row, byte[] payload) throws SQLException {
        return namespace
                        .sql("UPDATE " + name(row.table()) + " SET payload = ?" + where(row))
                        .execute(connection, payload, row.number(), row.id())
                == 1;
    }

    /** In the order that a skip moves an error, so that none slips between the two. */
    @Override
    public void replaceErrors(Connection connection, long position, String text) throws SQLException {
        namespace
                .sql("UPDATE waybill_pending SET error = ? WHERE position = ? AND error IS NOT NULL")
                .execute(connection, text, position);
        namespace
                .sql("UPDATE waybill_dropped SET error = ? WHERE position = ? AND error IS NOT NULL")
                .execute(connection, text, position);
    }

    @Override
    public List<String> entriesOf(Connection connection, String id, String source) throws SQLException {
        return namespace
                .sql("SELECT entry FROM waybill_blind_index WHERE event_id = ? AND source = ?")
                .all(connection, row -> row.getString(1), id, source);
    }

    @Override
    public List<IndexRow> withEntries(Connection connection, List<String> entries) throws SQLException {
        return namespace
                .sql("SELECT event_id, source, entry FROM waybill_blind_index WHERE entry = ANY (?)")
                .all(
                        connection,
                        row -> new IndexRow(row.getString(1), row.getString(2), row.getString(3)),
                        Sql.texts(entries));
    }

    @Override
    public void removeEntriesOf(Connection connection, String id, String source) throws SQLException {
        namespace
                .sql("DELETE FROM waybill_blind_index WHERE event_id = ? AND source = ?")
                .execute(connection, id, source);
    }

    @Override
    public Optional<String> firstEntryFrom(Connection connection, String text) throws SQLException {
        return namespace
                .sql("SELECT entry FROM waybill_blind_index WHERE entry >= ? ORDER BY entry LIMIT 1")
                .first(connection, row -> row.getString(1), text);
    }

    @Override
    public long countEntries(Connection connection, String from, String before) throws SQLException {
        return namespace
                .sql("SELECT count(*) FROM waybill_blind_index WHERE entry >= ? AND entry < ?")
                .one(connection, row -> row.getLong(1), from, before);
    }

    private static String where(Row row) {
        return " WHERE " + number(row.table()) + " = ? AND event_id = ?";
    }

    private static String name(Table table) {
        return "waybill_" + table.name().toLowerCase(Locale.ROOT);
    }

    private static String number(Table table) {
        return table == Table.LOG ? "position" : "seq";
    }
}
