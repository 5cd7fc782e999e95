package dev.waybill.bench.work;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** What a transaction does besides publishing. */
public interface Business {

    Business NONE = connection -> {};

    void run(Connection connection) throws SQLException;

    /** Runs it as a transaction of its own. The pool rolls back if it fails. */
    default void commit(DataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            run(connection);
            connection.commit();
        }
    }
}
