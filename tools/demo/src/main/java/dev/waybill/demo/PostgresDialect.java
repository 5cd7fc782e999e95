package dev.waybill.demo;

import com.zaxxer.hikari.HikariConfig;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** The demo on PostgreSQL, which knows each connection's client and whether it has written. */
final class PostgresDialect implements Dialect {

    @Override
    public String schemaWord() {
        return "schema";
    }

    @Override
    public String schemaName(Connection connection, String ending) {
        return ending;
    }

    @Override
    public HikariConfig connections(Database database, String schema, String client) {
        HikariConfig config = new HikariConfig();
        config.setDataSource(dataSource(database, schema, client));
        return config;
    }

    @Override
    public String describeServer(Connection connection) throws SQLException {
        return Sql.texts(connection, """
                SELECT format('PostgreSQL %s, fsync %s, synchronous_commit %s',
                    split_part(current_setting('server_version'), ' ', 1),
                    current_setting('fsync'), current_setting('synchronous_commit'))""").get(0);
    }

    @Override
    public void createSchema(Database database, String schema) throws SQLException {
        try (Connection connection = dataSource(database, schema, schema).getConnection()) {
            // The ledger's SQL names no schema, and the user may well have a table called account.
            if (!Sql.texts(connection, "SHOW search_path").equals(List.of(schema))) {
                throw CommandFailure.usage(
                        "The connection ignores the search path that the demo asks for, as a pooler may. Give a direct URL.");
            }
            Sql.execute(connection, "CREATE SCHEMA " + schema);
        }
    }

    @Override
    public String dropSchema(String schema) {
        return "DROP SCHEMA " + schema + " CASCADE";
    }

    @Override
    public String limitLockWait() {
        return "SET lock_timeout = '5s'";
    }

    @Override
    public void createTasks(Connection connection, int size) throws SQLException {
        Sql.execute(connection, """
                CREATE TABLE demo_task (number integer PRIMARY KEY);
                CREATE TABLE demo_finish (allowed boolean NOT NULL);
                INSERT INTO demo_finish VALUES (false);
                INSERT INTO demo_task SELECT generate_series(1,\s""" + size + ")");
    }

    @Override
    public Optional<Integer> takeTask(Connection connection, String client) throws SQLException {
        return Sql.texts(connection, """
                DELETE FROM demo_task
                WHERE number = (SELECT number FROM demo_task ORDER BY number LIMIT 1 FOR UPDATE SKIP LOCKED)
                RETURNING number""").stream().map(Integer::valueOf).findFirst();
    }

    @Override
    public void finishTask(Connection connection, int number) {
        // Taking it deleted it.
    }

    @Override
    public List<String> writingClients(Connection connection) throws SQLException {
        return Sql.texts(connection, "SELECT application_name FROM pg_stat_activity WHERE backend_xid IS NOT NULL");
    }

    @Override
    public String auditFile() {
        return "audit-postgresql.sql";
    }

    /** These settings replace the URL's. */
    private static DataSource dataSource(Database database, String schema, String client) {
        PGSimpleDataSource source = (PGSimpleDataSource) database.dataSource();
        source.setCurrentSchema(schema);
        source.setApplicationName(client);
        source.setSocketTimeout((int) QUERY_DEADLINE.toSeconds());
        return source;
    }
}
