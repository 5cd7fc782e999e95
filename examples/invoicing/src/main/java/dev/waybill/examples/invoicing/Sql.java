package dev.waybill.examples.invoicing;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Plain JDBC, in place of whatever you use. */
final class Sql {

    private Sql() {}

    /** A pool on a service's database, which gets the service's table. */
    static HikariDataSource open(String url, String createTable) throws SQLException {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        try (Connection connection = pool.getConnection()) {
            execute(connection, createTable);
        }
        return pool;
    }

    static void execute(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            statement.execute();
        }
    }
}
