package dev.waybill.jta;

import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A JTA transaction's connection, as the core expects one: it can be rolled back and cut, and it is still there just after
 * the end, so that its session can be put back.
 *
 * <p>Until the end, calls go through the pool's handle, which fails once a timeout has rolled the transaction back. Agroal
 * closes its handles at the end, and warns of any that was open at a commit. So the handle is closed in time, and
 * Waybill's last callback, which precedes the pool's, alone uses the driver's connection.
 */
final class EnlistedConnection implements InvocationHandler {

    private static final Logger log = LoggerFactory.getLogger(EnlistedConnection.class);

    final Connection proxy;
    private final Transaction transaction;
    private final Connection handle;
    private final Connection driver;
    private final boolean closesEarly;
    private volatile @Nullable Thread ending;
    private volatile boolean released;

    @SuppressWarnings("ReferenceEquality") // Some handles unwrap to themselves.
    EnlistedConnection(Transaction transaction, Connection handle) throws SQLException {
        this.transaction = transaction;
        this.handle = handle;
        this.driver = handle.isWrapperFor(Connection.class) ? handle.unwrap(Connection.class) : handle;
        this.closesEarly = driver != handle;
        this.proxy = (Connection) Proxy.newProxyInstance(
                EnlistedConnection.class.getClassLoader(), new Class<?>[] {Connection.class}, this);
    }

    void beforeCommit() throws SQLException {
        if (closesEarly) {
            handle.close();
        }
    }

    /**
     * Agroal sends no ROLLBACK for a transaction that is off its thread, and a statement can follow the one that a timeout
     * sends. Turning auto-commit on again would commit either.
     */
    void rollBackWhatIsLeft() {
        try {
            if (closesEarly && !driver.isClosed() && !driver.getAutoCommit()) {
                driver.rollback();
            }
        } catch (SQLException e) {
            log.debug("Could not roll back after the transaction's end.", e);
        }
    }

    /** Runs the last use, and then gives the connection up. */
    void afterEnd(Runnable lastUse) {
        ending = Thread.currentThread();
        try {
            lastUse.run();
        } finally {
            ending = null;
            released = true;
            try {
                handle.close();
            } catch (SQLException e) {
                log.debug("A connection could not be closed.", e);
            }
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A connection is equal only to itself.
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments) throws Throwable {
        Object first = arguments == null ? null : arguments[0];
        return switch (method.getName()) {
            case "equals" -> self == first;
            case "hashCode" -> System.identityHashCode(self);
            case "close" -> null;
            case "unwrap" -> first == Connection.class ? self : forward(method, arguments);
            case "rollback" -> first == null ? markForRollback() : forward(method, arguments);
            case "abort" -> cut();
            default -> forward(method, arguments);
        };
    }

    private @Nullable Object forward(Method method, Object @Nullable [] arguments) throws Throwable {
        try {
            return method.invoke(closesEarly && Thread.currentThread().equals(ending) ? driver : handle, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() == null ? e : e.getCause();
        }
    }

    private @Nullable Object markForRollback() throws SQLException {
        try {
            transaction.setRollbackOnly();
            return null;
        } catch (SystemException | IllegalStateException e) {
            throw new SQLException("Could not mark the JTA transaction for rollback.", e);
        }
    }

    /** It always throws if it has cut: that is the call by which the pool learns to replace the connection. */
    private @Nullable Object cut() throws SQLException {
        if (!released) {
            driver.abort(Runnable::run);
            handle.rollback();
        }
        return null;
    }
}
