package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Dialect;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * With {@code transactionReplay}, MariaDB's driver sends a lost transaction's statements again on a new connection, and
 * ignores their answers. It even does so after a commit that was made inside a procedure. That is wrong for work that
 * acted on an answer, such as a key's version or a claim, so such work ends with a statement that fails in another session.
 */
final class DriverReplay {
    private DriverReplay() {}

    static <T> T forbiddenFor(MySqlDialect db, Connection connection, Dialect.Work<T> work) throws SQLException {
        if (!String.valueOf(connection.getMetaData().getURL()).contains("transactionReplay=true")) {
            return work.run();
        }
        String session = MySqlSessions.nameOf(connection);
        T result = work.run();
        db.sql("CALL waybill_require_session(?)", session).execute(connection);
        return result;
    }
}
