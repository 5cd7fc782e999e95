package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which types are sealed, and the blind index's new entries. */
public interface SealedTypeStore {

    List<Entry> read(Connection connection) throws SQLException;

    /**
     * Adds those that are new and renews the paths of the others, under a lock, so that revisions commit in order. It
     * commits.
     */
    void add(Connection connection, List<Entry> entries) throws SQLException;

    /** Replaces a type's entries with an empty one, whose revision tells the nodes. It commits, with the record. */
    void unmark(Connection connection, String type, Step record) throws SQLException;

    /** More work in the same transaction. */
    interface Step {
        void run() throws SQLException;
    }

    void index(Connection connection, List<IndexRow> rows) throws SQLException;

    /** An event's entry in the blind index. */
    record IndexRow(String id, String source, String entry) {}

    /**
     * One version of a type's sensitive fields. What any version marks is sealed.
     *
     * @param revision ignored when it is added
     * @param paths where {@code waybill_publish} demands envelopes, or null if it must refuse the type
     */
    record Entry(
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
}
