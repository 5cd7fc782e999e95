package dev.waybill.bench.database;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.bench.work.Journal;
import dev.waybill.bench.work.Payment;
import dev.waybill.bench.work.Payment.Shape;
import dev.waybill.bench.worker.Run;
import dev.waybill.cli.CommandFailure;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One run's tables, in a schema that goes afterwards. On MySQL and MariaDB, a schema is a database. */
public final class Arena implements AutoCloseable {

    public final HikariDataSource pool = new HikariDataSource();
    public final Server server;
    public final Dialect dialect;
    public final String schema;
    private final List<String> databases = new ArrayList<>();

    private Arena(Server server, String schema) {
        this.server = server;
        this.dialect = server.dialect();
        this.schema = schema;
        pool.setDataSource(server.source());
        pool.setMaximumPoolSize(Run.POOL_SIZE);
        pool.setMinimumIdle(0);
        pool.setConnectionInitSql(dialect.enterSchema(schema));
    }

    public static Arena create(Server server) throws SQLException {
        Arena arena;
        try (Connection connection = server.source().getConnection()) {
            String name = "waybill_bench_" + UUID.randomUUID().toString().substring(0, 8);
            try {
                arena = new Arena(server, server.dialect().createSchema(connection, name));
            } catch (SQLException e) {
                throw CommandFailure.usage("The benchmark needs to create a schema of its own: " + e.getMessage());
            }
        }
        try {
            arena.execute(arena.dialect.createTables());
            arena.execute(IntStream.range(0, Journal.BALANCES)
                    .mapToObj(account -> "(" + account + ", 0)")
                    .collect(Collectors.joining(", ", "INSERT INTO balance VALUES ", "")));
            return arena;
        } catch (SQLException e) {
            try (arena) {
                throw e;
            }
        }
    }

    /** For a node in this JVM. */
    public WaybillBuilder waybill() {
        return Waybill.builder(pool).schema(schema).source(Payment.SOURCE);
    }

    /** Copies a PostgreSQL database, and returns the name of the copy. It goes with the schema. */
    synchronized String createDatabase(String template) throws SQLException {
        String name = schema + "_" + databases.size();
        execute("CREATE DATABASE " + name + " TEMPLATE " + template);
        databases.add(name);
        return name;
    }

    /** Registers the builder's subscriptions, and leaves the events in the outbox. */
    public static void backlog(WaybillBuilder builder, int events) {
        try (Waybill publisher = builder.publishOnly().start()) {
            for (int from = 0; from < events; from += 1000) {
                List<Payment> some = Shape.USUAL.payments(from, Math.min(events, from + 1000));
                publisher.inTransaction(tx -> tx.publishAll(some));
            }
        }
    }

    /** From the first of the payments with this id or a higher one, to the last row of a table. */
    public double secondsSincePayment(int firstId, String table) throws SQLException {
        return number(dialect.seconds("payment", "id >= " + firstId, table));
    }

    /** A percentile of the milliseconds from a payment to its journal row, for a range of ids. */
    public double latency(double percentile, long fromId, long toId) throws SQLException {
        return number(dialect.latency(percentile, fromId, toId));
    }

    /** A transaction that keeps every row version alive until it is closed, as a dump does. */
    public Connection holdSnapshot() throws SQLException {
        Connection connection = pool.getConnection();
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT count(*) FROM payment");
        }
        return connection;
    }

    /** The pool goes first, since after Ctrl-C its connections may still hold locks. */
    @Override
    public synchronized void close() throws SQLException {
        if (pool.isClosed()) {
            return;
        }
        pool.close();
        try (Connection connection = server.source().getConnection();
                Statement statement = connection.createStatement()) {
            for (String sql : dialect.dropSchema(schema)) {
                statement.execute(sql);
            }
            for (String database : databases) {
                statement.execute("DROP DATABASE " + database + " WITH (FORCE)");
            }
        }
    }

    public void execute(List<String> statements) throws SQLException {
        for (String sql : statements) {
            execute(sql);
        }
    }

    public void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public double number(String sql) throws SQLException {
        return query(sql, row -> {
            row.next();
            return row.getDouble(1);
        });
    }

    /** The rows' second column by their first. */
    public Map<String, String> pairs(String sql) throws SQLException {
        return query(sql, rows -> {
            Map<String, String> pairs = new LinkedHashMap<>();
            while (rows.next()) {
                pairs.put(rows.getString(1), rows.getString(2));
            }
            return pairs;
        });
    }

    private interface Reader<T> {
        T read(ResultSet rows) throws SQLException;
    }

    private <T> T query(String sql, Reader<T> reader) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return reader.read(rows);
        }
    }
}
