package dev.waybill.bench;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.CommandFailure;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** One run's tables, in a schema that goes afterwards. Times are the server's commit timestamps. */
final class Arena implements AutoCloseable {

    private static final String COMMITTED = "pg_xact_commit_timestamp(%s.xmin)";

    final HikariDataSource pool = new HikariDataSource();
    private final String schema =
            "waybill_bench_" + UUID.randomUUID().toString().substring(0, 8);

    Arena(DataSource database) throws SQLException {
        pool.setDataSource(database);
        pool.setMaximumPoolSize(20);
        pool.setMinimumIdle(0);
        pool.setConnectionInitSql("SET search_path = " + schema);
        if (number("SELECT current_setting('track_commit_timestamp')::boolean::integer") == 0) {
            pool.close();
            throw CommandFailure.usage(
                    "The server does not record commit times. Start it with track_commit_timestamp=on.");
        }
        execute("CREATE SCHEMA " + schema);
        execute("CREATE TABLE payment (id bigint PRIMARY KEY, amount numeric NOT NULL)");
        // No unique key, so that a repeat shows.
        execute("CREATE TABLE journal (id bigint NOT NULL, amount numeric NOT NULL)");
    }

    WaybillBuilder waybill() {
        return Waybill.builder(pool).schema(schema);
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

    /** Events per second, from the first commit in one table to the last in another. */
    double rate(int events, String from, String to) throws SQLException {
        return events
                / number("SELECT extract(epoch FROM (SELECT max(%s) FROM %s) - (SELECT min(%s) FROM %s))"
                        .formatted(committed(to), to, committed(from), from));
    }

    /** A percentile of the milliseconds from a payment's commit to its journal row's, for a range of ids. */
    double latency(double percentile, long fromId, long toId) throws SQLException {
        return number("""
                SELECT percentile_cont(%s) WITHIN GROUP (ORDER BY extract(epoch FROM %s - %s) * 1000)
                FROM payment JOIN journal USING (id) WHERE id >= %s AND id < %s""".formatted(percentile, committed("journal"), committed("payment"), fromId, toId));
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
            execute("DROP SCHEMA " + schema + " CASCADE");
        }
    }

    private static String committed(String table) {
        return COMMITTED.formatted(table);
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
