package dev.waybill.contract;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import javax.sql.DataSource;

/** Runs a test's code on a node's own threads, between their statements. */
final class Interludes {

    interface Interlude {
        void run(Connection connection) throws Exception;
    }

    private Interludes() {}

    /** The interlude follows each commit, and the closing of each statement. */
    static DataSource in(DataSource pool, Interlude interlude) {
        return (DataSource) wrap(DataSource.class, pool, null, interlude);
    }

    private static Object wrap(Class<?> type, Object target, Connection connection, Interlude interlude) {
        return Proxy.newProxyInstance(
                Interludes.class.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> {
                    Object result;
                    try {
                        result = method.invoke(target, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    if (method.getName().equals(target instanceof Statement ? "close" : "commit")) {
                        interlude.run(connection);
                    }
                    Class<?> returned = method.getReturnType();
                    if (returned == Connection.class) {
                        return wrap(returned, result, (Connection) result, interlude);
                    }
                    return Statement.class.isAssignableFrom(returned)
                            ? wrap(returned, result, connection, interlude)
                            : result;
                });
    }
}
