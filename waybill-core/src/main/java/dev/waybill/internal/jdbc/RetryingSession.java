package dev.waybill.internal.jdbc;

import dev.waybill.internal.background.BatchSize;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A session for work in batches. A batch that fails is tried again at once, smaller, until one of a single item fails. */
public final class RetryingSession implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(RetryingSession.class);

    /** A whole transaction, which reads its size anew each time that it runs. */
    public interface Batch<T> {
        T run(Connection connection) throws SQLException;
    }

    private final Connections connections;
    private final Duration networkTimeout;
    private Session session;

    /** A timeout of zero keeps the data source's own. */
    public RetryingSession(Connections connections, Duration networkTimeout) throws SQLException {
        this.connections = connections;
        this.networkTimeout = networkTimeout;
        this.session = connections.open(networkTimeout);
    }

    /** It may be another one after {@link #run}. */
    public Connection connection() {
        return session.connection();
    }

    /** The caller tells the size of a success, since a batch that found its lock taken proves nothing. */
    public <T> T run(BatchSize size, Batch<T> batch) throws SQLException {
        while (true) {
            boolean smallest = size.get() == 1;
            try {
                return batch.run(session.connection());
            } catch (SQLException e) {
                size.failed();
                if (smallest) {
                    throw e;
                }
                log.debug("A batch failed, and is tried again with at most {} items.", size.get(), e);
                replaceAfter(e);
            }
        }
    }

    @Override
    public void close() {
        session.close();
    }

    /** A socket timeout closes the connection. The old one goes back first, so that a pool of one will do. */
    private void replaceAfter(SQLException failure) throws SQLException {
        session.close();
        try {
            session = connections.open(networkTimeout);
        } catch (SQLException e) {
            failure.addSuppressed(e);
            throw failure;
        }
    }
}
