package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.Sessions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.PreferQueryMode;

/** The only class that knows the driver. */
final class PostgresSessions implements Sessions {

    private static final Duration PROBE_PATIENCE = Duration.ofSeconds(2);
    private static final Prepared NOTIFY = new Prepared("SELECT pg_notify(?, ''); COMMIT");

    /** The catalog's own relations have the ids below 16384. */
    private static final Prepared HOLDS_LOCKS = new Prepared("""
            SELECT EXISTS (
                SELECT FROM pg_locks WHERE pid = pg_backend_pid()
                AND (locktype IN ('transactionid', 'advisory') OR relation >= 16384))""");

    private static final Prepared NOTHING = new Prepared("SELECT");
    private static final String ABORTED = "25P02";

    private final Prepared identify;

    PostgresSessions(PostgresDialect db) {
        identify = db.committing("SELECT pg_backend_pid(), waybill_channel()");
    }

    @Override
    public void cancel(Connection connection) throws SQLException {
        driverOf(connection).cancelQuery();
    }

    @Override
    public boolean carriesMessages() {
        return true;
    }

    @Override
    public Mailbox listen(Connection connection, OtherConnection other) throws SQLException {
        PGConnection driver = driverOf(connection);
        record Backend(int pid, String channel) {}
        Backend backend = identify.with().one(connection, row -> new Backend(row.getInt(1), row.getString(2)));
        // A pooler makes up the process id that it tells the driver.
        if (backend.pid() != driver.getBackendPID()) {
            requireOwnSession(connection, other);
        }
        return new Channel(connection, backend.channel());
    }

    /** Tries a throwaway channel: a LISTEN left on a pooler's shared session would send messages to its next user. */
    private static void requireOwnSession(Connection connection, OtherConnection other) throws SQLException {
        String name = "waybill:probe:" + UUID.randomUUID();
        try (Mailbox probe = new Channel(connection, name)) {
            other.use(sender -> NOTIFY.with(name).execute(sender));
            if (probe.receive(PROBE_PATIENCE).isEmpty()) {
                throw new SQLFeatureNotSupportedException(
                        "LISTEN hears nothing here, as behind PgBouncer in transaction mode."
                                + " Give wakeUpDataSource(...) a direct connection.");
            }
        }
    }

    /**
     * Whether a round trip may span transactions, and ends at its first error. With autosave the driver puts savepoints of
     * its own around it, and in simple mode it sends each statement as a query of its own.
     */
    static boolean sendsOnlyWhatItIsGiven(Connection connection) throws SQLException {
        try {
            PGConnection driver = driverOf(connection);
            return driver.getAutosave() == AutoSave.NEVER && driver.getPreferQueryMode() != PreferQueryMode.SIMPLE;
        } catch (SQLFeatureNotSupportedException unknownDriver) {
            return false;
        }
    }

    static boolean isAtWork(Connection connection) throws SQLException {
        try {
            return !isKnownToBeIdle(connection) && HOLDS_LOCKS.with().isTrue(connection);
        } catch (SQLException e) {
            if (ABORTED.equals(e.getSQLState())) {
                return true;
            }
            throw e;
        }
    }

    /** Whether the server says that the transaction is still open, and has failed. */
    static boolean isAborted(Connection connection) {
        try {
            NOTHING.with().execute(connection);
            return false;
        } catch (SQLException e) {
            return ABORTED.equals(e.getSQLState());
        }
    }

    private static boolean isKnownToBeIdle(Connection connection) throws SQLException {
        try {
            return driverOf(connection) instanceof BaseConnection driver
                    && driver.getTransactionState() == TransactionState.IDLE;
        } catch (SQLFeatureNotSupportedException unknownDriver) {
            return false;
        }
    }

    private static PGConnection driverOf(Connection connection) throws SQLException {
        try {
            if (connection.isWrapperFor(PGConnection.class)) {
                return connection.unwrap(PGConnection.class);
            }
        } catch (NoClassDefFoundError e) {
            throw new SQLFeatureNotSupportedException("The pgjdbc driver is not visible to Waybill's class loader.", e);
        }
        throw new SQLFeatureNotSupportedException("The connection does not unwrap to the pgjdbc driver.");
    }

    private static final class Channel implements Mailbox {

        private final Connection connection;
        private final String name;

        Channel(Connection connection, String name) throws SQLException {
            this.connection = connection;
            this.name = name;
            // The server drops a client that stops reading, which would otherwise fill the notification queue.
            run("SET tcp_user_timeout = '30s'; LISTEN \"" + name + '"');
        }

        @Override
        public List<String> receive(Duration timeout) throws SQLException {
            PGNotification[] received = driverOf(connection).getNotifications(Math.toIntExact(timeout.toMillis()));
            return received == null
                    ? List.of()
                    : Arrays.stream(received)
                            .filter(notification -> notification.getName().equals(name))
                            .map(PGNotification::getParameter)
                            .toList();
        }

        @Override
        public void close() throws SQLException {
            run("RESET tcp_user_timeout; UNLISTEN \"" + name + '"');
        }

        private void run(String sql) throws SQLException {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
            connection.commit();
        }
    }
}
