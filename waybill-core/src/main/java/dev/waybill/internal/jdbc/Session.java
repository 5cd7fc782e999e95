package dev.waybill.internal.jdbc;

import dev.waybill.internal.store.Sessions.SqlWork;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection with auto-commit off. It goes back to its pool as it came, or not at all. */
public final class Session implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(Session.class);

    private final Connection connection;
    private final Runnable afterRelease;
    private final AtomicBoolean released = new AtomicBoolean();
    private final CompletableFuture<Boolean> destroyed = new CompletableFuture<>();
    private Runnable resume = () -> {};
    private boolean idle;
    private boolean restoreAutoCommit;
    private int restoreNetworkTimeout = -1;

    Session(Connection connection, Runnable afterRelease) {
        this.connection = connection;
        this.afterRelease = afterRelease;
    }

    /** What puts the borrower's thread back in its transaction. Only {@link #close} runs it, on that thread. */
    Session untilClosed(Runnable resumption) {
        resume = resumption;
        return this;
    }

    void prepare(Duration networkTimeout) throws SQLException {
        limitSilence(networkTimeout);
        restoreAutoCommit = connection.getAutoCommit();
        if (restoreAutoCommit) {
            connection.setAutoCommit(false);
        } else {
            // A pool may hand over its own set-up uncommitted, such as the schema, which a rollback would undo.
            connection.commit();
        }
    }

    /** Zero, or a longer one than the connection has, changes nothing. */
    public void limitSilence(Duration networkTimeout) throws SQLException {
        if (!networkTimeout.isZero()) {
            int own = connection.getNetworkTimeout();
            if (own == 0 || own > networkTimeout.toMillis()) {
                connection.setNetworkTimeout(Runnable::run, Math.toIntExact(networkTimeout.toMillis()));
                restoreNetworkTimeout = own;
            }
        }
    }

    /** It may be called again, after something else has put the limit back. */
    public void endLimit() throws SQLException {
        if (restoreNetworkTimeout >= 0) {
            connection.setNetworkTimeout(Runnable::run, restoreNetworkTimeout);
        }
    }

    public Connection connection() {
        return connection;
    }

    /** After an error the connection is not reused: it may lead to a demoted primary, which a new one would not. */
    public void workOrDestroy(SqlWork work) throws SQLException {
        try {
            work.run(connection);
        } catch (SQLException e) {
            destroy();
            throw e;
        }
    }

    /** Rolls back, and says whether the connection still works. */
    public boolean rollBack(SqlWork rollback) {
        try {
            rollback.run(connection);
            return true;
        } catch (SQLException e) {
            log.debug("A rollback failed.", e);
            return false;
        }
    }

    /** The last transaction has committed, which spares {@link #close} a rollback that some drivers would send. */
    public void finished() {
        idle = true;
    }

    /** Rolls back now what {@link #close} would. */
    public void endTransaction() {
        idle = idle || rollBack(Connection::rollback);
    }

    /** Cuts the connection, so that the pool replaces it. Any thread may call it; after {@link #close} it is idle. */
    public void destroy() {
        destroy(() -> {});
    }

    /** Like {@link #destroy()}, after a last use of the connection that no other borrower can be hit by. */
    public void destroy(Runnable lastUse) {
        if (released.compareAndSet(false, true)) {
            try {
                lastUse.run();
            } finally {
                abort(connection);
                release();
                destroyed.complete(true);
            }
        }
    }

    /**
     * Leaves an adopted connection to its manager, once. If another thread is cutting it, this waits for that, so that the
     * cut cannot hit the pool's next borrower.
     */
    public void handBack() {
        if (!released.compareAndSet(false, true)) {
            destroyed.join();
        }
    }

    /** Rolls back what was not committed. */
    @Override
    public void close() {
        if (released.compareAndSet(false, true)) {
            try {
                if (!idle) {
                    connection.rollback();
                }
                restore();
            } catch (SQLException | RuntimeException e) {
                log.debug("Discarding a connection that could not be reset.", e);
                abort(connection);
            } finally {
                release();
            }
        }
        Runnable once = resume;
        resume = () -> {};
        once.run();
    }

    private void restore() throws SQLException {
        if (restoreAutoCommit) {
            connection.setAutoCommit(true);
        }
        endLimit();
    }

    static void abort(Connection connection) {
        try {
            // Agroal's own abort leaves the transaction open, and loses the connection's place in the pool for good.
            driverOf(connection).abort(Runnable::run);
            Agroal.evict(connection);
            // This throws, which is how a pool learns that the connection is dead.
            connection.rollback();
        } catch (SQLException | ReflectiveOperationException | RuntimeException e) {
            log.trace("A connection was cut.", e);
        }
    }

    private static Connection driverOf(Connection connection) {
        try {
            return connection.unwrap(Connection.class);
        } catch (SQLException noWrapper) {
            return connection;
        }
    }

    private void release() {
        try {
            connection.close();
        } catch (SQLException | RuntimeException e) {
            log.debug("A connection could not be closed.", e);
        } finally {
            afterRelease.run();
        }
    }
}
