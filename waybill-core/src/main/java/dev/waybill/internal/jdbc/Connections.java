package dev.waybill.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Borrows connections, at most so many at once. */
public final class Connections {

    /** How long Waybill's own short statements may go unanswered before their connection counts as dead. */
    public static final Duration PATIENCE = Duration.ofSeconds(20);

    private final DataSource dataSource;
    private final @Nullable Semaphore permits;

    private Connections(DataSource dataSource, @Nullable Semaphore permits) {
        this.dataSource = dataSource;
        this.permits = permits;
    }

    public static Connections unlimited(DataSource dataSource) {
        return new Connections(dataSource, null);
    }

    public static Connections atMost(int limit, DataSource dataSource) {
        return new Connections(dataSource, new Semaphore(limit, true));
    }

    /** For work on the caller's behalf, which keeps the data source's own timeout. */
    public Session open() throws SQLException {
        return open(Duration.ZERO);
    }

    public Session open(Duration networkTimeout) throws SQLException {
        acquire();
        Connection connection = null;
        try {
            connection = dataSource.getConnection();
        } finally {
            if (connection == null) {
                release();
            }
        }
        Session session = new Session(connection, this::release);
        try {
            session.prepare(networkTimeout);
            return session;
        } catch (SQLException | RuntimeException e) {
            session.destroy();
            throw e;
        }
    }

    private void acquire() throws SQLException {
        try {
            if (permits != null) {
                permits.acquire();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for a connection.", e);
        }
    }

    private void release() {
        if (permits != null) {
            permits.release();
        }
    }
}
