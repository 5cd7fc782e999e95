package dev.waybill.crashtest.workload;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;

/**
 * An ordinary pool, but that its connections pass {@link Window#BEFORE_TAKE} and {@link Window#AFTER_COMMIT}, and know in
 * which tenant they were borrowed.
 */
public final class WatchedPool extends HikariDataSource {

    /** The client info that gives that tenant. It is answered here, since every wrapper of a connection passes the call on. */
    static final String BORROWED_IN = "borrowedIn";

    /** The routine with which a lane's transaction begins, on every database. */
    private static final Pattern TAKE = Pattern.compile("waybill_take\\b");

    private final Stage stage;

    public WatchedPool(String url) {
        this(url, new Stage());
    }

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
        boolean publisher = Thread.currentThread().getName().startsWith(Publishers.THREAD);
        String tenant = Tenants.current();
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("getClientInfo")
                            && arguments != null
                            && BORROWED_IN.equals(arguments[0])) {
                        return tenant;
                    }
                    if (stage.isArmed(Window.BEFORE_TAKE)
                            && method.getName().equals("prepareStatement")
                            && TAKE.matcher((String) arguments[0]).find()) {
                        stage.pass(Window.BEFORE_TAKE);
                    }
                    try {
                        Object result = method.invoke(connection, arguments);
                        if (publisher && method.getName().equals("commit")) {
                            stage.pass(Window.AFTER_COMMIT);
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }
}
