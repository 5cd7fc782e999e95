package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.List;

/** What depends on one server session, and needs more of the driver than JDBC has. By default there is none of it. */
public interface Sessions {

    /** Asks the server to stop what the connection is running. It is called from another thread. */
    default void cancel(Connection connection) throws SQLException {}

    /** Whether the database has messages between sessions at all. If not, {@link LogStore#send} does nothing. */
    default boolean carriesMessages() {
        return false;
    }

    /**
     * Starts to receive the messages that {@link LogStore} sends.
     *
     * @param other a second connection, borrowed briefly if that is needed to prove that messages arrive
     * @throws java.sql.SQLFeatureNotSupportedException if they cannot arrive on such a connection, with the reason
     */
    default Mailbox listen(Connection connection, OtherConnection other) throws SQLException {
        throw new SQLFeatureNotSupportedException("This database has no messages between sessions.");
    }

    /** Messages from other nodes. Closing it leaves the connection fit for the pool. */
    interface Mailbox extends AutoCloseable {

        /** Waits up to the timeout, without a query. */
        List<String> receive(Duration timeout) throws SQLException;

        @Override
        void close() throws SQLException;
    }

    /** Lends a connection for one piece of work. */
    interface OtherConnection {
        void use(SqlWork work) throws SQLException;
    }

    /** Work on a connection. */
    interface SqlWork {
        void run(Connection connection) throws SQLException;
    }
}
