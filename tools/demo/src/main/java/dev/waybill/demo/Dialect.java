package dev.waybill.demo;

import com.zaxxer.hikari.HikariConfig;
import dev.waybill.cli.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What the demo does differently on each database. On MySQL and MariaDB, its schema is a database. */
interface Dialect {

    Duration QUERY_DEADLINE = Duration.ofSeconds(60);

    static Dialect of(Database database) {
        return database.isMySql() ? new MySqlDialect() : new PostgresDialect();
    }

    /** What this kind of server calls a schema. */
    String schemaWord();

    /** A name for a new schema that ends like this. */
    String schemaName(Connection connection, String ending) throws SQLException;

    /** A pool's settings, for connections that see only this schema. */
    HikariConfig connections(Database database, String schema, String client);

    /** Its version, and how durable a commit is. */
    String describeServer(Connection connection) throws SQLException;

    void createSchema(Database database, String schema) throws SQLException;

    String dropSchema(String schema);

    /** Keeps the drop from waiting long for someone who is looking at the tables. */
    String limitLockWait();

    void createTasks(Connection connection, int size) throws SQLException;

    /** Holds the first task that nobody else does, until the transaction ends. */
    Optional<Integer> takeTask(Connection connection, String client) throws SQLException;

    /** The last statement of the transaction that took it. */
    void finishTask(Connection connection, int number) throws SQLException;

    /** Clients that are in a transaction that has written something. */
    List<String> writingClients(Connection connection) throws SQLException;

    String auditFile();
}
