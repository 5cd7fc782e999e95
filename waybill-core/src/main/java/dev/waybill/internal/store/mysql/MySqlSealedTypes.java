package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.SealedTypeStore;
import dev.waybill.internal.store.ShapeChecks;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

record MySqlSealedTypes(Namespace namespace, Server server, Transactions transactions) implements SealedTypeStore {

    private static final ShapeChecks SHAPE_CHECKS = new ShapeChecks("[*]", ".*");

    @Override
    public List<Entry> read(Connection connection) throws SQLException {
        return namespace
                .sql("SELECT revision, type, fields, paths FROM waybill_sealed_type")
                .all(
                        connection,
                        row -> new Entry(
                                row.getLong(1),
                                Columns.text(row, 2),
                                Columns.text(row, 3),
                                Columns.optionalText(row, 4)));
    }

    @Override
    public void add(Connection connection, List<Entry> entries) throws SQLException {
        transactions.run(connection, () -> {
            List<Entry> stored = lockAndRead(connection);
            long revision = Entry.latest(stored);
            for (Entry entry : SHAPE_CHECKS.changes(stored, entries)) {
                if (entry.revision() > 0) {
                    namespace
                            .sql("DELETE FROM waybill_sealed_type WHERE revision = ?", entry.revision())
                            .execute(connection);
                }
                insert(connection, ++revision, entry);
            }
            return true;
        });
    }

    @Override
    public void unmark(Connection connection, String type, Step record) throws SQLException {
        transactions.run(connection, () -> {
            long revision = Entry.latest(lockAndRead(connection));
            namespace
                    .sql("DELETE FROM waybill_sealed_type WHERE type = ?", type)
                    .execute(connection);
            insert(connection, revision + 1, new Entry(0, type, "", ""));
            record.run();
            return true;
        });
    }

    @Override
    public void index(Connection connection, List<IndexRow> rows) throws SQLException {
        for (List<IndexRow> portion : Lists.portions(rows)) {
            Sql values = Sql.join(
                    ", ", portion, row -> Sql.of("(?, ?, ?, UTC_TIMESTAMP(6))", row.id(), row.source(), row.entry()));
            server.onLatestRows(namespace.sql("""
                    INSERT INTO waybill_blind_index (event_id, source, entry, kept_from) VALUES ?
                    ON DUPLICATE KEY UPDATE kept_from = UTC_TIMESTAMP(6)""", values)).execute(connection);
        }
    }

    private List<Entry> lockAndRead(Connection connection) throws SQLException {
        namespace
                .sql("SELECT 1 FROM waybill_lock WHERE name = 'sealed types' FOR UPDATE")
                .execute(connection);
        return read(connection);
    }

    private void insert(Connection connection, long revision, Entry entry) throws SQLException {
        namespace
                .sql(
                        "INSERT INTO waybill_sealed_type VALUES (?, ?, ?, ?)",
                        revision,
                        entry.type(),
                        entry.fields(),
                        entry.paths())
                .execute(connection);
    }
}
