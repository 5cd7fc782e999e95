package dev.waybill.internal.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A connection lent to users' code inside a transaction that Waybill will end. The borrower cannot end it. */
public final class LentConnection implements InvocationHandler {

    private static final String INVALID_TERMINATION = "2D000";

    private final Connection target;
    private final Object lender;
    private final Connection proxy;
    private volatile boolean revoked;
    private volatile @Nullable SQLException refusal;

    /** The lender can be found again from the connection, with {@link #lenderOf}. */
    public LentConnection(Connection target, Object lender) {
        this.target = target;
        this.lender = lender;
        this.proxy = (Connection)
                Proxy.newProxyInstance(LentConnection.class.getClassLoader(), new Class<?>[] {Connection.class}, this);
    }

    /** Who lent this connection, or the one that it wraps; null if nobody did. */
    public static @Nullable Object lenderOf(Connection connection) throws SQLException {
        return connection.isWrapperFor(LentConnection.class) ? connection.unwrap(LentConnection.class).lender : null;
    }

    public Connection connection() {
        return proxy;
    }

    /** Ends the loan, so that a kept reference cannot reach the pool's next borrower. */
    public void revoke() {
        revoked = true;
    }

    public boolean isRevoked() {
        return revoked;
    }

    /** Throws again a refusal that the borrower caught: it may believe that it has undone its work. */
    public void rethrowRefusal() throws SQLException {
        SQLException caught = refusal;
        if (caught != null) {
            throw caught;
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A connection is equal only to itself.
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments) throws Throwable {
        Object first = arguments == null ? null : arguments[0];
        boolean own = first == LentConnection.class || first == Connection.class;
        return switch (method.getName()) {
            case "equals" -> self == first;
            case "hashCode" -> System.identityHashCode(self);
            case "toString" -> "a connection in a Waybill transaction";
            case "close" -> null;
            case "isClosed" -> revoked || target.isClosed();
            case "isWrapperFor" -> own || Boolean.TRUE.equals(forward(method, arguments));
            case "unwrap" -> !own ? forward(method, arguments) : first == Connection.class ? self : this;
            case "commit", "abort" -> throw refuse(method);
            case "rollback" -> {
                if (first == null) {
                    throw refuse(method);
                }
                yield forward(method, arguments);
            }
            case "setAutoCommit" -> {
                if (Boolean.TRUE.equals(first)) {
                    throw refuse(method);
                }
                yield null;
            }
            default -> forward(method, arguments);
        };
    }

    private @Nullable Object forward(Method method, Object @Nullable [] arguments) throws Throwable {
        if (revoked) {
            throw new SQLException(
                    "This connection's transaction has ended. Use it only inside the call that got it.", "08003");
        }
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() == null ? e : e.getCause();
        }
    }

    private SQLException refuse(Method method) {
        SQLException refused = new SQLException(
                method.getName() + "() is not allowed here, because Waybill ends this transaction."
                        + " Return to commit, or throw to roll back.",
                INVALID_TERMINATION);
        refusal = refused;
        return refused;
    }
}
