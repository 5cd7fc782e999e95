package dev.waybill.internal.jdbc;

import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.store.Sessions.SqlWork;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection lent to users' code inside a transaction that Waybill will end. The borrower cannot end it, and what it
 * changes in the session is noted, so that it can be undone.
 */
public final class LentConnection implements InvocationHandler {
    private static final Logger log = LoggerFactory.getLogger(LentConnection.class);

    private static final String INVALID_TERMINATION = "2D000";

    /** Who lends the connection. */
    public interface Lender {

        /** The borrower is about to reach the database. */
        default void beforeUse() throws SQLException {}
    }

    private final Connection target;
    private final Lender lender;
    private final PublishStore store;
    private final SessionChanges changes;
    private final Connection proxy;
    private volatile boolean revoked;
    private volatile boolean plain = true;
    private volatile @Nullable SQLException refusal;
    private volatile @Nullable Statement running;

    /** The lender can be found again from the connection, with {@link #lenderOf}. */
    public LentConnection(Connection target, Lender lender, PublishStore store, SessionChanges changes) {
        this.changes = changes;
        this.store = store;
        this.target = target;
        this.lender = lender;
        this.proxy = (Connection)
                Proxy.newProxyInstance(LentConnection.class.getClassLoader(), new Class<?>[] {Connection.class}, this);
    }

    /** Who lent this connection, or the one that it wraps; null if nobody did. */
    public static @Nullable Lender lenderOf(Connection connection) throws SQLException {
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

    /** Whether the borrower has set no savepoint, changed no setting, and got no way past this connection. */
    public boolean isPlain() {
        return plain && !changes.any();
    }

    /** Makes the transaction fail, whatever the borrower does about the error. */
    public void doom(SQLException error) {
        refusal = error;
    }

    /** Remembers an error after which the borrower would go on in another transaction. */
    public void noticed(SQLException error) {
        if (store.hasUndoneTransaction(error)) {
            refusal = error;
        }
    }

    public void cancelStatement() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException | RuntimeException e) {
            log.debug("Could not cancel a statement.", e);
        }
    }

    /** Throws again an error that the borrower caught, if its work is not what it may believe. */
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
            case "createStatement", "prepareStatement", "prepareCall" -> {
                beforeStatement(first);
                yield new LentStatement((Statement) Objects.requireNonNull(call(target, method, arguments)), this)
                        .as(method.getReturnType());
            }
            default -> forward(method, arguments);
        };
    }

    /** Takes the first argument of a call that may be given SQL. */
    void beforeStatement(@Nullable Object argument) throws SQLException {
        beforeUse();
        if (argument instanceof String sql) {
            if (store.wouldEndTransaction(sql)) {
                throw refuse("A statement that commits or rolls back, as DDL does too,");
            }
            try {
                changes.beforeSql(sql);
            } catch (SQLException e) {
                noticed(e);
                throw e;
            }
        }
    }

    void running(@Nullable Statement statement) {
        running = statement;
    }

    private void requireLent() throws SQLException {
        if (revoked) {
            throw new SQLException(
                    "This connection's transaction has ended. Use it only inside the call that got it.", "08003");
        }
    }

    private void beforeUse() throws SQLException {
        requireLent();
        lender.beforeUse();
    }

    @Nullable
    Object call(Object on, Method method, Object @Nullable [] arguments) throws Throwable {
        switch (method.getName()) {
            case "unwrap", "getMetaData", "setSavepoint" -> {
                plain = false;
                lender.beforeUse();
            }
            default -> {}
        }
        try {
            return method.invoke(on, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof SQLException error) {
                noticed(error);
            }
            throw e.getCause() == null ? e : e.getCause();
        }
    }

    private @Nullable Object forward(Method method, Object @Nullable [] arguments) throws Throwable {
        beforeUse();
        SqlWork undo;
        try {
            undo = changes.beforeCall(method.getName());
        } catch (SQLException e) {
            noticed(e);
            throw e;
        }
        Object result = call(target, method, arguments);
        if (undo != null) {
            changes.called(method.getName(), undo);
        }
        return result;
    }

    private SQLException refuse(Method method) {
        return refuse(method.getName() + "()");
    }

    private SQLException refuse(String what) {
        SQLException refused = new SQLException(
                what + " is not allowed here, because Waybill ends this transaction."
                        + " Return to commit, or throw to roll back.",
                INVALID_TERMINATION);
        refusal = refused;
        return refused;
    }
}
