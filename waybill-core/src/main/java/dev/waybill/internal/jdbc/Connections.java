package dev.waybill.internal.jdbc;

import dev.waybill.TenantContext;
import dev.waybill.WaybillException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Borrows connections, at most so many at once. */
public final class Connections {

    /** How long Waybill's own short statements may go unanswered before their connection counts as dead. */
    public static final Duration PATIENCE = Duration.ofSeconds(20);

    private final ConnectionSource source;
    private final List<Semaphore> limits;
    private final Supplier<TenantContext.Scope> whileBorrowing;

    private Connections(ConnectionSource source, List<Semaphore> limits, Supplier<TenantContext.Scope> whileBorrowing) {
        this.whileBorrowing = whileBorrowing;
        this.source = source;
        this.limits = limits;
    }

    public static Connections unlimited(ConnectionSource source) {
        return new Connections(source, List.of(), () -> () -> {});
    }

    /** The same, with each connection borrowed inside such a scope. */
    public Connections borrowingWithin(Supplier<TenantContext.Scope> scope) {
        return new Connections(source, limits, scope);
    }

    /** For a caller that will borrow from several threads. */
    public void requireUnshared() {
        Runnable resume = source.suspendTransaction();
        try {
            source.requireUnshared();
        } catch (SQLException e) {
            throw new WaybillException("Could not connect to the database: " + e.getMessage(), e);
        } finally {
            resume.run();
        }
    }

    /** At most so many of these. */
    public Connections part(int limit) {
        return new Connections(
                source,
                Stream.concat(Stream.of(new Semaphore(limit, true)), limits.stream())
                        .toList(),
                whileBorrowing);
    }

    /** For work on the caller's behalf, which keeps the data source's own timeout. */
    public Session open() throws SQLException {
        return open(Duration.ZERO);
    }

    public Session open(Duration networkTimeout) throws SQLException {
        return open(networkTimeout, false);
    }

    /** For one call that begins and commits its own transactions. */
    public Session openKeepingAutoCommit(Duration networkTimeout) throws SQLException {
        return open(networkTimeout, true);
    }

    private Session open(Duration networkTimeout, boolean keepAutoCommit) throws SQLException {
        Runnable resume = source.suspendTransaction();
        try {
            return borrow(networkTimeout, keepAutoCommit).untilClosed(resume);
        } catch (SQLException | RuntimeException | Error e) {
            resume.run();
            throw e;
        }
    }

    private Session borrow(Duration networkTimeout, boolean keepAutoCommit) throws SQLException {
        acquire();
        Connection connection = null;
        try (TenantContext.Scope scope = whileBorrowing.get()) {
            connection = source.borrow();
        } finally {
            if (connection == null) {
                release();
            }
        }
        Session session = new Session(connection, this::release);
        try (TenantContext.Scope scope = whileBorrowing.get()) {
            // A lazy proxy borrows only once it needs the driver.
            connection.getMetaData();
            if (keepAutoCommit && connection.getAutoCommit()) {
                session.limitSilence(networkTimeout);
            } else {
                session.prepare(networkTimeout);
            }
            return session;
        } catch (SQLException | RuntimeException e) {
            session.destroy();
            throw e;
        }
    }

    /** Waits for a place, without borrowing. */
    public Permit reserve() throws SQLException {
        acquire();
        return new Permit(this::release);
    }

    private void acquire() throws SQLException {
        for (int held = 0; held < limits.size(); held++) {
            try {
                limits.get(held).acquire();
            } catch (InterruptedException e) {
                limits.subList(0, held).forEach(Semaphore::release);
                Thread.currentThread().interrupt();
                throw new SQLException("Interrupted while waiting for a connection.", e);
            }
        }
    }

    private void release() {
        limits.forEach(Semaphore::release);
    }
}
