package dev.waybill.internal.jdbc;

import dev.waybill.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Takes connections from a data source, but never one on which someone else's transaction is under way. */
public final class ConnectionSource {

    private static final String SPRINGS_PROXY = "org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy";
    private static final Pattern DRIVERS = Pattern.compile("(org\\.postgresql|org\\.mariadb|com\\.mysql)\\..*");
    private static final String ACTIVE_TRANSACTION = "25001";

    /** Asks the database about a connection that has auto-commit off, and leaves its transaction as it is. */
    public interface Probe {

        /** Whether its transaction has used a table, which a pool's set-up of a session does not. */
        boolean isAtWork(Connection connection) throws SQLException;
    }

    private final DataSource dataSource;
    private final Probe probe;
    private final Supplier<Runnable> suspension;
    private final @Nullable Class<?> springsProxy;

    /** The suspension takes a thread out of a transaction that the pool would enlist in, and returns the way back. */
    public ConnectionSource(DataSource dataSource, Probe probe, Supplier<Runnable> suspension) {
        this.dataSource = dataSource;
        this.probe = probe;
        this.suspension = suspension;
        this.springsProxy = findSpringsProxy(dataSource);
    }

    /** A node's threads would take a shared connection between a check and its owner's next statement. */
    @SuppressWarnings("ReferenceEquality") // The same object is the point.
    public void requireUnshared() throws SQLException {
        Connection first = borrow();
        first.close();
        if (first.isClosed()) {
            return;
        }
        // A simple pool may lend one object again, but not twice at once.
        try (Connection again = borrow();
                Connection beside = again == first ? borrow() : null) {
            if (beside == again) {
                throw new SetupException("The data source hands the same connection to every caller, so Waybill's"
                        + " threads would end the application's transactions. Give it a pool.");
            }
        }
    }

    /** It must last from before a connection is borrowed until that is closed: a pool checks at each use. */
    Runnable suspendTransaction() {
        return suspension.get();
    }

    Connection borrow() throws SQLException {
        DataSource source = pastSpringsProxy(dataSource);
        Connection connection = source.getConnection();
        boolean foreign;
        try {
            foreign = !PoolSize.isPool(source) && !connection.getAutoCommit() && probe.isAtWork(connection);
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
        if (foreign) {
            // Closing a wrapper only gives it back. Closing the driver's own connection would roll its work back.
            if (!DRIVERS.matcher(connection.getClass().getName()).matches()) {
                connection.close();
            }
            throw new SQLException(
                    "The data source handed out a connection in a transaction that Waybill did not begin, and must not"
                            + " end. Give Waybill the pool itself, and not a wrapper that shares its connections.",
                    ACTIVE_TRANSACTION);
        }
        return connection;
    }

    /** That proxy would lend the thread's own transaction. It is asked each time, since a router's target can change. */
    private DataSource pastSpringsProxy(DataSource source) {
        try {
            if (springsProxy != null
                    && source.isWrapperFor(springsProxy)
                    && springsProxy.getMethod("getTargetDataSource").invoke(source.unwrap(springsProxy))
                            instanceof DataSource target) {
                return pastSpringsProxy(target);
            }
            return source;
        } catch (SQLException | ReflectiveOperationException | RuntimeException noWrapper) {
            return source;
        }
    }

    private static @Nullable Class<?> findSpringsProxy(DataSource dataSource) {
        for (Class<?> neighbour : List.of(dataSource.getClass(), ConnectionSource.class)) {
            try {
                return Class.forName(SPRINGS_PROXY, false, neighbour.getClassLoader());
            } catch (ClassNotFoundException | LinkageError ignored) {
                // The core does not depend on Spring.
            }
        }
        return null;
    }
}
