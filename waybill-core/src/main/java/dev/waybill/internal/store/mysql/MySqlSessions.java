package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.store.jdbc.Query;
import java.sql.Connection;
import java.sql.SQLException;

/** Questions about the session that a connection leads to. */
final class MySqlSessions {
    /** It changes nothing, and is refused inside a transaction. MySQL has no variable that says so. */
    private static final Query KEEP_ACCESS_MODE = query("""
            SET /*!80000 @@transaction_read_only = @@session.transaction_read_only */
                /*M! @@tx_read_only = @@session.tx_read_only */""");

    private static final int TRANSACTION_IN_PROGRESS = 1568;

    private MySqlSessions() {}

    /** As {@code waybill_require_session} takes it. */
    static String nameOf(Connection connection) throws SQLException {
        return query("SELECT CONCAT_WS(':', @@hostname, @@port, CONNECTION_ID())")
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
}
