package dev.waybill.bench.database;

import dev.waybill.cli.Database;
import dev.waybill.cli.DriverLogin;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The database that a benchmark runs on. */
public record Server(DataSource source, DriverLogin login, Dialect dialect, String product) {

    public static Server reach(Database database) throws SQLException {
        DataSource source = database.reach();
        try (Connection connection = source.getConnection()) {
            DatabaseMetaData about = connection.getMetaData();
            return new Server(
                    source,
                    DriverLogin.negotiated(database),
                    Dialect.of(connection),
                    about.getDatabaseProductName() + " " + about.getDatabaseMajorVersion() + "."
                            + about.getDatabaseMinorVersion());
        }
    }

    public boolean isPostgres() {
        return dialect instanceof PostgresDialect;
    }
}
