package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.store.Dialect;
import java.sql.Connection;
import java.sql.SQLException;

/** Makes several statements all or nothing. A lock timeout undoes only one, and the caller might commit the others. */
final class Savepoint {
    private Savepoint() {}

    static <T> T around(Connection connection, Dialect.Work<T> work) throws SQLException {
        query("SAVEPOINT before_publishing").execute(connection);
        try {
            return work.run();
        } catch (SQLException | RuntimeException e) {
            try {
                query("ROLLBACK TO SAVEPOINT before_publishing").execute(connection);
            } catch (SQLException undoneAlready) {
                e.addSuppressed(undoneAlready);
            }
            throw e;
        }
    }
}
