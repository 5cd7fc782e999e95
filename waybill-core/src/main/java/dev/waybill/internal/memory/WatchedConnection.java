package dev.waybill.internal.memory;

import dev.waybill.WaybillException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The connection that users' code gets in memory. It reports savepoints, and cannot end its transaction. The real one is
 * asked for only when it is used, so that code which merely passes it on needs no database.
 */
final class WatchedConnection implements InvocationHandler {

    private final Supplier<Connection> target;
    private final MemoryTransaction transaction;
    private final Connection proxy;
    private @Nullable SQLException refusal;

    WatchedConnection(Supplier<Connection> target, MemoryTransaction transaction) {
        this.target = target;
        this.transaction = transaction;
        this.proxy = (Connection) Proxy.newProxyInstance(
                WatchedConnection.class.getClassLoader(), new Class<?>[] {Connection.class}, this);
    }

    /** The transaction that gave out this connection, or the one that it wraps; null if none did. */
    static @Nullable MemoryTransaction transactionOf(Connection connection) throws SQLException {
        return connection.isWrapperFor(WatchedConnection.class)
                ? connection.unwrap(WatchedConnection.class).transaction
                : null;
    }

    Connection connection() {
        return proxy;
    }

    void rethrowRefusal() {
        if (refusal != null) {
            throw new WaybillException("The transaction was rolled back: " + refusal.getMessage(), refusal);
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A connection is equal only to itself.
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments) throws Throwable {
        Object first = arguments == null ? null : arguments[0];
        boolean own = first == WatchedConnection.class || first == Connection.class;
        return switch (method.getName()) {
            case "equals" -> self == first;
            case "hashCode" -> System.identityHashCode(self);
            case "toString" -> "a connection in a Waybill transaction";
            case "close" -> null;
            case "isWrapperFor" -> own || Boolean.TRUE.equals(forward(method, arguments));
            case "unwrap" -> !own ? forward(method, arguments) : first == Connection.class ? self : this;
            case "commit", "abort" -> throw refuse(method);
            case "setAutoCommit" -> {
                if (Boolean.TRUE.equals(first)) {
                    throw refuse(method);
                }
                yield null;
            }
            case "setSavepoint" -> {
                Object savepoint = Objects.requireNonNull(forward(method, arguments));
                transaction.afterSavepoint(savepoint);
                yield savepoint;
            }
            case "rollback" -> {
                if (first == null) {
                    throw refuse(method);
                }
                forward(method, arguments);
                transaction.rollingBackTo(first);
                yield null;
            }
            default -> forward(method, arguments);
        };
    }

    private @Nullable Object forward(Method method, Object @Nullable [] arguments) throws Throwable {
        if (transaction.hasEnded()) {
            throw new SQLException("This connection's transaction has ended. Use it only inside the call that got it.");
        }
        try {
            return method.invoke(target.get(), arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private SQLException refuse(Method method) {
        SQLException refused = new SQLException(
                method.getName()
                        + "() is not allowed here, because Waybill ends this transaction. Return to commit, or throw to roll back.");
        refusal = refused;
        return refused;
    }
}
