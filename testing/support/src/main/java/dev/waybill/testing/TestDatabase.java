package dev.waybill.testing;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One test's database, with the pools that the test opened on it. */
public final class TestDatabase implements AutoCloseable {

    private final DatabaseServer server;
    private final String name;
    private final Runnable disposal;
    private final List<HikariDataSource> pools = new ArrayList<>();
    private final HikariDataSource own;

    TestDatabase(DatabaseServer server, String name) {
        this(server, name, () -> server.drop(name));
    }

    TestDatabase(DatabaseServer server, String name, Runnable disposal) {
        this.disposal = disposal;
        this.server = server;
        this.name = name;
        this.own = pool(4);
    }

    public DatabaseServer server() {
        return server;
    }

    public String name() {
        return name;
    }

    public String url() {
        return server.url(name, server.port());
    }

    public HikariDataSource pool(int size) {
        return pool(config -> {
            config.setMaximumPoolSize(size);
            if (url().startsWith("jdbc:mysql:")) {
                // Or this driver scans a statement's text at every use. What it sends is the same.
                config.addDataSourceProperty("cachePrepStmts", "true");
                config.addDataSourceProperty("prepStmtCacheSize", "250");
                config.addDataSourceProperty("prepStmtCacheSqlLimit", "4096");
            }
        });
    }

    /** A pool of ten, unless the settings say otherwise. */
    public synchronized HikariDataSource pool(Consumer<HikariConfig> settings) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url());
        config.setMinimumIdle(0);
        config.setInitializationFailTimeout(-1);
        settings.accept(config);
        HikariDataSource pool = new HikariDataSource(config);
        pools.add(pool);
        return pool;
    }

    /** A connection of its own, with auto-commit off. */
    public Connection begin() throws SQLException {
        Connection connection = DriverManager.getConnection(url());
        connection.setAutoCommit(false);
        return connection;
    }

    /** Runs a statement in auto-commit. */
    public void execute(String sql, Object... parameters) {
        rows(sql, parameters);
    }

    /** Each row as its columns' text, joined by spaces. */
    public List<String> rows(String sql, Object... parameters) {
        try (Connection connection = own.getConnection()) {
            return Jdbc.rows(connection, sql, parameters);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    public long number(String sql, Object... parameters) {
        return Long.parseLong(rows(sql, parameters).get(0));
    }

    /** Crashes the server, does something while it is down, and starts it again. */
    public void whileDown(Runnable action) {
        server.crash();
        try {
            action.run();
        } finally {
            server.start();
            reconnect();
        }
    }

    /** Replaces the connections that this object's own queries use. */
    public void reconnect() {
        own.getHikariPoolMXBean().softEvictConnections();
    }

    @Override
    public synchronized void close() {
        pools.forEach(HikariDataSource::close);
        disposal.run();
    }
}
