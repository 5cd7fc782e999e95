package dev.waybill.demo;

import com.zaxxer.hikari.HikariConfig;
import dev.waybill.cli.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The demo on MySQL and MariaDB. Their list of transactions needs the PROCESS privilege, and stands still for someone
 * who reads it often. So a worker writes its name on the task that it holds, and the director reads that uncommitted.
 */
final class MySqlDialect implements Dialect {

    @Override
    public String schemaWord() {
        return "database";
    }

    /** Named after the URL's database, so that a grant on {@code shop%} covers it. */
    @Override
    public String schemaName(Connection connection, String ending) throws SQLException {
        String given = connection.getCatalog();
        return given != null && given.matches("[a-z][a-z0-9_]{0,31}") ? given + "_" + ending : ending;
    }

    @Override
    public HikariConfig connections(Database database, String schema, String client) {
        HikariConfig config = new HikariConfig();
        config.setDataSource(database.dataSource(Map.of("socketTimeout", String.valueOf(QUERY_DEADLINE.toMillis()))));
        // Not a setting of the driver, which the URL could overrule: the user may well have a table called account.
        config.setConnectionInitSql("USE " + schema);
        return config;
    }

    @Override
    public String describeServer(Connection connection) throws SQLException {
        return Sql.texts(connection, """
                SELECT CONCAT(IF(VERSION() LIKE '%MariaDB%', 'MariaDB ', 'MySQL '), SUBSTRING_INDEX(VERSION(), '-', 1),
                              ', innodb_flush_log_at_trx_commit ', @@innodb_flush_log_at_trx_commit)""").get(0);
    }

    @Override
    public void createSchema(Database database, String schema) throws SQLException {
        try (Connection connection = database.dataSource().getConnection()) {
            Sql.execute(connection, "CREATE DATABASE " + schema);
        }
    }

    @Override
    public String dropSchema(String schema) {
        return "DROP DATABASE " + schema;
    }

    @Override
    public String limitLockWait() {
        return "SET lock_wait_timeout = 5";
    }

    @Override
    public void createTasks(Connection connection, int size) throws SQLException {
        Sql.execute(
                connection, "CREATE TABLE demo_task (number INT PRIMARY KEY, taken_by VARBINARY(100)) ENGINE = InnoDB");
        Sql.execute(connection, "CREATE TABLE demo_finish (allowed BOOLEAN PRIMARY KEY) ENGINE = InnoDB");
        Sql.execute(connection, "INSERT INTO demo_finish VALUES (FALSE)");
        Sql.execute(connection, "INSERT INTO demo_task (number) VALUES (1)");
        // By doubling, since both servers stop a recursion at 1,000 steps.
        for (int have = 1; have < size; have *= 2) {
            Sql.update(
                    connection,
                    "INSERT INTO demo_task (number) SELECT number + ? FROM demo_task WHERE number <= ?",
                    have,
                    size - have);
        }
    }

    @Override
    public Optional<Integer> takeTask(Connection connection, String client) throws SQLException {
        Optional<Integer> number =
                Sql.texts(connection, """
                SELECT number FROM demo_task FORCE INDEX (PRIMARY)
                ORDER BY number LIMIT 1 FOR UPDATE SKIP LOCKED""").stream().map(Integer::valueOf).findFirst();
        if (number.isPresent()) {
            Sql.update(connection, "UPDATE demo_task SET taken_by = ? WHERE number = ?", client, number.get());
        }
        return number;
    }

    @Override
    public void finishTask(Connection connection, int number) throws SQLException {
        Sql.update(connection, "DELETE FROM demo_task WHERE number = ?", number);
    }

    @Override
    public List<String> writingClients(Connection connection) throws SQLException {
        int usual = connection.getTransactionIsolation();
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
        try {
            // Tasks are taken in order, so those that are held are among the first.
            return Sql.texts(connection, """
                    SELECT taken_by FROM (SELECT taken_by FROM demo_task ORDER BY number LIMIT 100) earliest
                    WHERE taken_by IS NOT NULL""");
        } finally {
            connection.setTransactionIsolation(usual);
        }
    }

    @Override
    public String auditFile() {
        return "audit-mysql.sql";
    }
}
