package dev.waybill.internal.store.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;

/**
 * With {@code transactionReplay}, MariaDB's driver sends a lost transaction's statements again on a new connection, and
 * ignores their answers. It even does so after a commit that was made inside a procedure. That is wrong for work that
 * acted on an answer, such as a key's version or a claim, so such work ends with a statement that fails in another session.
 */
final class DriverReplay {
    private static final String REPLAY = "transactionReplay=true";
    private static final Pattern ONE_SERVER = Pattern.compile("jdbc:(?:mysql|mariadb)://[^,/]*(?:[/?].*)?");

    private DriverReplay() {}

    /**
     * Whether the driver never sends a statement twice. One that fails over also repeats the first statement of a
     * transaction, unless it can see that it is a COMMIT.
     */
    static boolean isRuledOut(Connection connection) throws SQLException {
        String url = urlOf(connection);
        return !url.contains(REPLAY) && ONE_SERVER.matcher(url).matches();
    }

    static <T> T forbiddenFor(Namespace namespace, Connection connection, Transactions.Work<T> work)
            throws SQLException {
        if (!urlOf(connection).contains(REPLAY)) {
            return work.run();
        }
        String session = MySqlSessions.nameOf(connection);
        T result = work.run();
        namespace.sql("CALL waybill_require_session(?)", session).execute(connection);
        return result;
    }

    private static String urlOf(Connection connection) throws SQLException {
        return String.valueOf(connection.getMetaData().getURL());
    }
}
