package dev.waybill.internal.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A statement of a {@link LentConnection}. It leads back to that one, and lets it see what runs and what fails. */
record LentStatement(Statement target, LentConnection lent) implements InvocationHandler {
    Object as(Class<?> type) {
        return Proxy.newProxyInstance(LentStatement.class.getClassLoader(), new Class<?>[] {type}, this);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A statement is equal only to itself.
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments) throws Throwable {
        Object first = arguments == null ? null : arguments[0];
        return switch (method.getName()) {
            case "equals" -> self == first;
            case "hashCode" -> System.identityHashCode(self);
            case "getConnection" -> lent.connection();
            case "addBatch",
                    "execute",
                    "executeQuery",
                    "executeUpdate",
                    "executeLargeUpdate",
                    "executeBatch",
                    "executeLargeBatch" -> {
                lent.beforeStatement(first);
                lent.running(target);
                try {
                    yield lent.call(target, method, arguments);
                } finally {
                    lent.running(null);
                }
            }
            default -> lent.call(target, method, arguments);
        };
    }
}
