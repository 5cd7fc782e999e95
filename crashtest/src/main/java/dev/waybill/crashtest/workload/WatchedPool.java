package dev.waybill.crashtest.workload;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;

/** An ordinary pool, but that a publisher's commit passes {@link Window#AFTER_COMMIT} before it returns. */
public final class WatchedPool extends HikariDataSource {

    private final Stage stage;

    WatchedPool(String url, Stage stage) {
        this.stage = stage;
        // The timeouts that the manual asks for.
        setJdbcUrl(url
                + (Tables.isPostgres(url)
                        ? "&loginTimeout=5&socketTimeout=60"
                        : "&connectTimeout=5000&socketTimeout=60000"));
        setMaximumPoolSize(10);
        setMinimumIdle(2);
        setInitializationFailTimeout(-1);
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        if (!Thread.currentThread().getName().startsWith(Publishers.THREAD)) {
            return connection;
        }
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    try {
                        Object result = method.invoke(connection, arguments);
                        if (method.getName().equals("commit")) {
                            stage.pass(Window.AFTER_COMMIT);
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }
}
