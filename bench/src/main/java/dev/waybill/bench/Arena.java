package dev.waybill.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.CommandFailure;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** One run's tables, in a schema that goes afterwards. On MySQL and MariaDB, a schema is a database. */
final class Arena implements AutoCloseable {

    final HikariDataSource pool = new HikariDataSource();
    final Dialect dialect;
    final String schema;

    private Arena(DataSource database, Dialect dialect, String schema) {
        this.dialect = dialect;
        this.schema = schema;
        pool.setDataSource(database);
        pool.setMaximumPoolSize(20);
        pool.setMinimumIdle(0);
        pool.setConnectionInitSql(dialect.enterSchema(schema));
    }

    static Arena create(DataSource database) throws SQLException {
        Arena arena;
        try (Connection connection = database.getConnection()) {
            Dialect dialect = Dialect.of(connection);
            String name = "waybill_bench_" + UUID.randomUUID().toString().substring(0, 8);
            try {
                arena = new Arena(database, dialect, dialect.createSchema(connection, name));
            } catch (SQLException e) {
                throw CommandFailure.usage("The benchmark needs to create a schema of its own: " + e.getMessage());
            }
        }
        try {
            arena.execute(arena.dialect.createTables());
            return arena;
        } catch (SQLException e) {
            try (arena) {
                throw e;
            }
        }
    }

    WaybillBuilder waybill() {
        return Waybill.builder(pool).schema(schema).source(PlainEvent.SOURCE);
    }

    /** Waits for the journal to fill, and fails the run unless each payment is in it once. */
    void awaitJournal(CountDownLatch seen, int events) throws SQLException, InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(10);
        boolean inTime = seen.await(10, TimeUnit.MINUTES);
        while (inTime && number("SELECT count(*) FROM journal") < events) {
            Thread.sleep(20);
            inTime = System.nanoTime() - deadline < 0;
        }
        if (number("SELECT count(*) FROM journal") != events
                || number("SELECT count(DISTINCT id) FROM journal") != events) {
            throw CommandFailure.failed("The journal does not hold each of the " + events + " payments once.");
        }
    }

    /** Events per second, from the first row of one table to the last of another. */
    double rate(int events, String from, String to) throws SQLException {
        return events / number(dialect.seconds(from, to));
    }

    /** A percentile of the milliseconds from a payment to its journal row, for a range of ids. */
    double latency(double percentile, long fromId, long toId) throws SQLException {
        return number(dialect.latency(percentile, fromId, toId));
    }

    /** A transaction that keeps every row version alive until it is closed, as a dump does. */
    Connection holdSnapshot() throws SQLException {
        Connection connection = pool.getConnection();
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT count(*) FROM payment");
        }
        return connection;
    }

    @Override
    public void close() throws SQLException {
        try (pool) {
            execute(dialect.dropSchema(schema));
        }
    }

    void execute(List<String> statements) throws SQLException {
        for (String sql : statements) {
            execute(sql);
        }
    }

    void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    double number(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getDouble(1);
        }
    }
}
