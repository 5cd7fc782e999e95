package dev.waybill.jta;

import dev.waybill.SetupException;
import dev.waybill.WaybillException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Tries out a data source, in a JTA transaction that writes nothing. */
final class EnlistmentCheck {

    /** What MySQL and MariaDB answer to a COMMIT in an XA transaction. */
    private static final int XAER_RMFAIL = 1399;

    private EnlistmentCheck() {}

    static boolean run(DataSource dataSource) {
        try (Connection connection = dataSource.getConnection()) {
            requireEnlisted(connection);
            if (!connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")) {
                refuseXa(connection);
            }
            requireOneTransaction(dataSource, connection);
            return true;
        } catch (SQLException e) {
            throw new WaybillException("Could not connect to the database in a JTA transaction: " + e.getMessage(), e);
        }
    }

    static void requireEnlisted(Connection connection) throws SQLException {
        if (connection.getAutoCommit()) {
            throw new SetupException("The data source does not enlist in the transactions of this JTA manager: its"
                    + " connections stay in auto-commit. Give Waybill the pool that the manager manages.");
        }
    }

    /**
     * Taking a lane commits or rolls back within a procedure, which XA forbids. And MariaDB gives up a transaction's shared
     * locks at XA PREPARE, by which the sequencer knows that a publisher has not ended.
     */
    private static void refuseXa(Connection connection) throws SQLException {
        try {
            execute(connection, "COMMIT");
        } catch (SQLException e) {
            if (e.getErrorCode() != XAER_RMFAIL) {
                throw e;
            }
            throw new SetupException(
                    "Waybill cannot work in XA transactions on MySQL or MariaDB. Give it a pool that enlists"
                            + " connections without XA, as Agroal does with the driver's plain DataSource.",
                    e);
        }
    }

    /** A savepoint can be released only in its own transaction. */
    private static void requireOneTransaction(DataSource dataSource, Connection first) throws SQLException {
        execute(first, "SAVEPOINT waybill_enlisted");
        try (Connection second = dataSource.getConnection()) {
            execute(second, "RELEASE SAVEPOINT waybill_enlisted");
        } catch (SQLException e) {
            throw new SetupException(
                    "The data source does not enlist one connection for each JTA transaction: two that it lent were in"
                            + " different database transactions, as a listener's work and its claim would be. Give"
                            + " Waybill a pool that this manager manages and that shares its connection, such as Agroal.",
                    e);
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
