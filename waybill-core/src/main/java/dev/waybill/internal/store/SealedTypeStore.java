package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which types are sealed. Changes are made under a lock, so that revisions commit in order. */
public record SealedTypeStore(Dialect db, ShapeChecks shapeChecks) {

    /** More work in the same transaction. */
    public interface Step {
        void run() throws SQLException;
    }

    /**
     * One version of a type's sensitive fields. What any version marks is sealed.
     *
     * @param revision ignored when it is added
     * @param paths where {@code waybill_publish} demands envelopes, or null if it must refuse the type
     */
    public record Entry(
            long revision,
            String type,
            String fields,
            @Nullable String paths) {

        public static long latest(List<Entry> entries) {
            return entries.stream().mapToLong(Entry::revision).max().orElse(0);
        }

        /** Whether a stored entry makes it needless to add this one. */
        public boolean saysTheSame(Entry stored) {
            return hasSameMarks(stored) && !stored.lacksShapeChecks();
        }

        /** As a stored entry of the first release does. Any {@link SealedTypeStore#add} mends it. */
        public boolean lacksShapeChecks() {
            return paths != null && !paths.isEmpty() && !paths.contains(ShapeChecks.HEADING);
        }

        boolean hasSameMarks(Entry other) {
            return type.equals(other.type) && fields.equals(other.fields);
        }
    }

    public List<Entry> read(Connection connection) throws SQLException {
        return db.sql("SELECT revision, type, fields, paths FROM waybill_sealed_type")
                .all(
                        connection,
                        row -> new Entry(
                                row.getLong(1),
                                Columns.text(row, 2),
                                Columns.text(row, 3),
                                Columns.optionalText(row, 4)));
    }

    /** Commits. Adds those that are new and renews the paths of the others. */
    public void add(Connection connection, List<Entry> entries) throws SQLException {
        db.transaction(connection, () -> {
            List<Entry> stored = lockAndRead(connection);
            long revision = Entry.latest(stored);
            for (Entry entry : shapeChecks.changes(stored, entries)) {
                db.sql("DELETE FROM waybill_sealed_type WHERE revision = ?", entry.revision())
                        .execute(connection);
                insert(connection, ++revision, entry);
            }
            return true;
        });
    }

    /** Replaces a type's entries with an empty one, whose revision tells the nodes. It commits, with the record. */
    public void unmark(Connection connection, String type, Step record) throws SQLException {
        db.transaction(connection, () -> {
            long revision = Entry.latest(lockAndRead(connection));
            db.sql("DELETE FROM waybill_sealed_type WHERE type = ?", type).execute(connection);
            insert(connection, revision + 1, new Entry(0, type, "", ""));
            record.run();
            return true;
        });
    }

    private List<Entry> lockAndRead(Connection connection) throws SQLException {
        db.lock(connection, Dialect.Lock.SEALED_TYPES);
        return read(connection);
    }

    private void insert(Connection connection, long revision, Entry entry) throws SQLException {
        db.sql(
                        "INSERT INTO waybill_sealed_type VALUES ?",
                        Sql.row(revision, entry.type(), entry.fields(), entry.paths()))
                .execute(connection);
    }
}
