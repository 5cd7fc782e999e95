package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Sessions;
import java.sql.Connection;
import java.sql.SQLFeatureNotSupportedException;

/** The server has no messages between sessions, and its drivers cancel statements, not connections. */
final class MySqlSessions implements Sessions {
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
