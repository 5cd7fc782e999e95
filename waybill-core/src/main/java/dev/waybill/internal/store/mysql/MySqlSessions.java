package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Sessions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** The server has no messages between sessions, and its drivers cancel statements, not connections. */
final class MySqlSessions implements Sessions {
    /** It changes nothing, and is refused inside a transaction. MySQL has no variable that says so. */
    private static final Sql KEEP_ACCESS_MODE = Sql.of("""
            SET /*!80000 @@transaction_read_only = @@session.transaction_read_only */
                /*M! @@tx_read_only = @@session.tx_read_only */""");

    private static final int TRANSACTION_IN_PROGRESS = 1568;

    /** As {@code waybill_require_session} takes it. */
    static String nameOf(Connection connection) throws SQLException {
        return Sql.of("SELECT CONCAT_WS(':', @@hostname, @@port, CONNECTION_ID())")
                .one(connection, row -> row.getString(1));
    }

    static boolean isAtWork(Connection connection) throws SQLException {
        try {
            KEEP_ACCESS_MODE.execute(connection);
            return false;
        } catch (SQLException e) {
            if (e.getErrorCode() == TRANSACTION_IN_PROGRESS) {
                return true;
            }
            throw e;
        }
    }

    @Override
    public void cancel(Connection connection) {
        // Cancelling the listener's statement is all that can be done.
    }

    @Override
    public boolean carriesMessages() {
        return false;
    }

    @Override
    public Mailbox listen(Connection connection, OtherConnection other) throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("MySQL and MariaDB have no messages between sessions.");
    }
}
