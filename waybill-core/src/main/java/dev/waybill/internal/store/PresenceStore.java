package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Locks that last as long as a server session, by which nodes show that they live. Every call commits. */
public interface PresenceStore {

    /** A number that changes when the server restarts, recovers from a crash or is replaced. */
    int serverRun(Connection connection) throws SQLException;

    /** Takes the node's lock for this session. False if another session has it. */
    boolean enter(Connection connection, int node) throws SQLException;

    /** Whether this session still has the lock that it took. */
    boolean holds(Connection connection, int node) throws SQLException;

    void leave(Connection connection, int node) throws SQLException;

    /** Who holds leases of this subscription that have not ended. It may leave out those that outlast this length. */
    List<Sighting> holders(Connection connection, int subscription, Duration lease) throws SQLException;

    /** Ends the holder's leases now, unless its lock is taken again. It passes over rows that are locked. */
    void endLeases(Connection connection, int subscription, Holder holder) throws SQLException;

    /** A node that had its lock when it took or renewed a lease, and the server's run at the time. */
    record Holder(int node, int serverRun) {

        /** Stands for a node that has no lock to show. */
        public static final Holder UNKNOWN = new Holder(0, 0);

        public static Holder of(long column) {
            return new Holder((int) (column >> Integer.SIZE), (int) column);
        }

        public long column() {
            return (long) node << Integer.SIZE | Integer.toUnsignedLong(serverRun);
        }
    }

    /** Whether a holder's lock is taken. The looking session's own lock may show as free. */
    record Sighting(Holder holder, boolean present) {}
}
