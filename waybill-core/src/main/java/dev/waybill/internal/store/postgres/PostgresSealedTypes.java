package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.SealedTypeStore;
import dev.waybill.internal.store.ShapeChecks;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

final class PostgresSealedTypes implements SealedTypeStore {

    /** In lax mode, {@code [*]} also finds a lone value, and {@code .*} looks into an array. */
    private static final ShapeChecks SHAPE_CHECKS =
            new ShapeChecks(".type() ? (@ == \"array\")", ".type() ? (@ == \"object\")");

    private final Sql read;
    private final Sql lock;
    private final Sql put;
    private final Sql unmark;
    private final Sql index;

    PostgresSealedTypes(Namespace namespace) {
        read = namespace.sql("SELECT revision, type, fields, paths FROM waybill_sealed_type");
        // Readers pass this lock.
        lock = namespace.begin("""
                SET LOCAL idle_in_transaction_session_timeout = '10s';
                LOCK TABLE waybill_sealed_type IN SHARE ROW EXCLUSIVE MODE""");
        put = namespace.sql("""
                WITH replaced AS (DELETE FROM waybill_sealed_type WHERE revision = ?)
                INSERT INTO waybill_sealed_type (revision, type, fields, paths)
                SELECT coalesce(max(revision), 0) + 1, ?, ?, ? FROM waybill_sealed_type""");
        unmark = namespace.sql("""
                WITH gone AS (DELETE FROM waybill_sealed_type WHERE type = ?)
                INSERT INTO waybill_sealed_type SELECT coalesce(max(revision), 0) + 1, ?, '', '' FROM waybill_sealed_type""");
        index = namespace.sql("""
                INSERT INTO waybill_blind_index (event_id, source, entry)
                SELECT DISTINCT * FROM unnest(?::text[], ?::text[], ?::text[])
                ON CONFLICT (event_id, source, entry) DO UPDATE SET kept_from = excluded.kept_from""");
    }

    @Override
    public List<Entry> read(Connection connection) throws SQLException {
        return read.all(
                connection, row -> new Entry(row.getLong(1), row.getString(2), row.getString(3), row.getString(4)));
    }

    @Override
    public void add(Connection connection, List<Entry> entries) throws SQLException {
        lock.execute(connection);
        for (Entry entry : SHAPE_CHECKS.changes(read(connection), entries)) {
            put.execute(connection, entry.revision(), entry.type(), entry.fields(), entry.paths());
        }
        connection.commit();
    }

    @Override
    public void unmark(Connection connection, String type, Step record) throws SQLException {
        lock.execute(connection);
        unmark.execute(connection, type, type);
        record.run();
        connection.commit();
    }

    @Override
    public void index(Connection connection, List<IndexRow> rows) throws SQLException {
        index.execute(
                connection,
                Sql.texts(rows, IndexRow::id),
                Sql.texts(rows, IndexRow::source),
                Sql.texts(rows, IndexRow::entry));
    }
}
