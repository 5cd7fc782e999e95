package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of subjects' keys. */
public record SubjectKeyTable(Dialect db) {

    private static final String COLUMNS = "id, mark, subject, wrapped, closed";

    /**
     * A key.
     *
     * @param subject its blind index entry
     * @param wrapped null once it is destroyed
     * @param closed whether nothing more may be sealed with it
     */
    public record Row(
            String id,
            String mark,
            String subject,
            @Nullable String wrapped,
            boolean closed) {

        public static Row open(String id, String tenant, String subject, String wrapped) {
            return new Row(id, TenantMark.of(tenant).suffix(), subject, wrapped, false);
        }
    }

    /**
     * What somebody else's transaction sees of a row.
     *
     * @param fresh false if its snapshot may be too old to show an erasure
     */
    public record Sighting(@Nullable Row row, boolean fresh) {}

    public Sighting byId(Connection connection, String id) throws SQLException {
        return sight(connection, Sql.of("id = ?", id));
    }

    /** Any of a subject's keys that is not closed. */
    public Sighting toSealWith(Connection connection, String namespace, List<String> entries) throws SQLException {
        return sight(connection, Sql.of("namespace = ? AND subject IN ? AND NOT closed", namespace, Sql.list(entries)));
    }

    /** The row as it is now, whatever the snapshot. It is locked against an erasure until the transaction ends. */
    public @Nullable Row latest(Connection connection, String id) throws SQLException {
        return db.sql("SELECT " + COLUMNS + " FROM waybill_subject_key WHERE id = ? {share}", id)
                .first(connection, SubjectKeyTable::row)
                .orElse(null);
    }

    public List<Row> withIds(Connection connection, List<String> ids) throws SQLException {
        List<Row> rows = new ArrayList<>();
        for (List<String> some : Portions.of(ids)) {
            rows.addAll(where(connection, Sql.of("id IN ?", Sql.list(some))));
        }
        return rows;
    }

    /** Those that are destroyed too. */
    public List<Row> ofSubject(Connection connection, String namespace, List<String> entries) throws SQLException {
        return where(connection, Sql.of("namespace = ? AND subject IN ? ORDER BY 1", namespace, Sql.list(entries)));
    }

    /** The ids of the keys that other namespaces have for the same entries. */
    public List<String> elsewhere(Connection connection, String namespace, List<String> entries) throws SQLException {
        return where(connection, Sql.of("namespace <> ? AND subject IN ?", namespace, Sql.list(entries))).stream()
                .map(Row::id)
                .toList();
    }

    public boolean hasKeysOf(Connection connection, String tenant) throws SQLException {
        return !where(
                        connection,
                        Sql.of(
                                "mark = ? AND wrapped IS NOT NULL LIMIT 1",
                                TenantMark.of(tenant).suffix()))
                .isEmpty();
    }

    /** The next rows in the order of their ids, in every namespace. */
    public List<Row> after(Connection connection, String id, int limit) throws SQLException {
        return where(connection, Sql.of("id > ? ORDER BY id LIMIT ?", id, limit));
    }

    /** The first key that is not destroyed and whose entry sorts at or after this text. */
    public Optional<Row> firstFrom(Connection connection, String namespace, String text) throws SQLException {
        Sql first = Sql.of(
                "namespace = ? AND subject >= ? AND wrapped IS NOT NULL ORDER BY subject LIMIT 1", namespace, text);
        return where(connection, first).stream().findFirst();
    }

    public Optional<String> anyTenant(Connection connection, String namespace) throws SQLException {
        return db.sql(
                        "SELECT mark FROM waybill_subject_key WHERE namespace = ? AND LENGTH(mark) > 0 LIMIT 1",
                        namespace)
                .first(connection, row -> TenantMark.in(Columns.text(row, 1)).name());
    }

    public Optional<String> namespaceOf(Connection connection, String id) throws SQLException {
        return db.sql("SELECT namespace FROM waybill_subject_key WHERE id = ?", id)
                .first(connection, row -> Columns.text(row, 1));
    }

    public List<String> erased(Connection connection) throws SQLException {
        return db.sql("SELECT id FROM waybill_subject_key WHERE erased_at IS NOT NULL ORDER BY erased_at, id")
                .all(connection, row -> Columns.text(row, 1));
    }

    /** How many keys have a wrapping or an entry that begins so. */
    public long count(Connection connection, String wrapping, String entry) throws SQLException {
        return db.sql(
                        "SELECT COUNT(*) FROM waybill_subject_key WHERE wrapped LIKE ? OR (wrapped IS NOT NULL AND subject LIKE ?)",
                        wrapping + "%",
                        entry + "%")
                .number(connection);
    }

    /** A row that has its id already stays as it is. */
    public void add(Connection connection, String namespace, Row row) throws SQLException {
        db.sql(
                        "INSERT INTO waybill_subject_key (namespace, " + COLUMNS
                                + ") VALUES ? {upsert id} id = {inserted id}",
                        Sql.row(namespace, row.id(), row.mark(), row.subject(), row.wrapped(), row.closed()))
                .execute(connection);
    }

    public void close(Connection connection, String id) throws SQLException {
        db.sql("UPDATE waybill_subject_key SET closed = TRUE WHERE id = ?", id).execute(connection);
    }

    /** Leaves a tombstone, also for a key that the table never had. */
    public void destroy(Connection connection, String namespace, String id) throws SQLException {
        add(connection, namespace, new Row(id, "", "", null, true));
        db.sql("""
                UPDATE waybill_subject_key SET wrapped = NULL, closed = TRUE, erased_at = COALESCE(erased_at, {now})
                WHERE id = ?""", id).execute(connection);
    }

    /**
     * Gives keys another wrapping and entry, unless they have been destroyed meanwhile. It waits for a lock only if there
     * is one key, so that it can be in no deadlock. Returns the ids that it has changed.
     */
    public List<String> rewrap(Connection connection, List<Row> rows) throws SQLException {
        List<String> locked = db.sql(
                        "SELECT id FROM waybill_subject_key {index PRIMARY} WHERE id IN ? AND wrapped IS NOT NULL FOR UPDATE"
                                + (rows.size() == 1 ? "" : " SKIP LOCKED"),
                        Sql.list(rows.stream().map(Row::id).toList()))
                .all(connection, row -> Columns.text(row, 1));
        if (!locked.isEmpty()) {
            db.sql(
                            "UPDATE waybill_subject_key {index PRIMARY} SET wrapped = CASE id ? END, subject = CASE id ? END WHERE id IN ?",
                            Sql.join(" ", rows, row -> Sql.of("WHEN ? THEN ?", row.id(), row.wrapped())),
                            Sql.join(" ", rows, row -> Sql.of("WHEN ? THEN ?", row.id(), row.subject())),
                            Sql.list(locked))
                    .execute(connection);
        }
        return locked;
    }

    private Sighting sight(Connection connection, Sql condition) throws SQLException {
        Query query = db.sql(
                "SELECT " + COLUMNS + ", {fresh} FROM (SELECT 1 AS one) o LEFT JOIN waybill_subject_key ON ?",
                condition);
        return query.one(connection, row -> new Sighting(row.getBytes(1) == null ? null : row(row), row.getBoolean(6)));
    }

    private List<Row> where(Connection connection, Sql condition) throws SQLException {
        return db.sql("SELECT " + COLUMNS + " FROM waybill_subject_key WHERE ?", condition)
                .all(connection, SubjectKeyTable::row);
    }

    private static Row row(ResultSet row) throws SQLException {
        return new Row(
                Columns.text(row, 1),
                Columns.text(row, 2),
                Columns.text(row, 3),
                Columns.optionalText(row, 4),
                row.getBoolean(5));
    }
}
