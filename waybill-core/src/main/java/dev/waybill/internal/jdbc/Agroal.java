package dev.waybill.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What JDBC cannot ask of Agroal, which is Quarkus' pool. The core does not depend on it. */
final class Agroal {

    private static final String POOL = "io.agroal.api.AgroalDataSource";
    private static final String SETTINGS = "io.agroal.api.configuration.AgroalDataSourceConfiguration";
    private static final String POOL_SETTINGS = "io.agroal.api.configuration.AgroalConnectionPoolConfiguration";
    private static final String INTEGRATION = "io.agroal.api.transaction.TransactionIntegration";
    private static final String CONNECTION = "io.agroal.pool.wrapper.ConnectionWrapper";

    private Agroal() {}

    /** Zero for any other pool. */
    static int sizeOf(DataSource dataSource) {
        return setting(dataSource, "maxSize") instanceof Integer size ? size : 0;
    }

    /** A pool without JTA has the integration that does nothing, which is nested in the interface. */
    static boolean enlists(DataSource dataSource) {
        Object integration = setting(dataSource, "transactionIntegration");
        return integration != null
                && !integration.getClass().getNestHost().getName().equals(INTEGRATION);
    }

    /** Unless it was given an exception sorter, Agroal would lend a connection that was cut again and again. */
    static void evict(Connection connection) throws ReflectiveOperationException {
        if (connection.getClass().getName().equals(CONNECTION)) {
            Object handler = connection.getClass().getMethod("getHandler").invoke(connection);
            handler.getClass().getMethod("setFlushOnly").invoke(handler);
        }
    }

    /** Its settings are anonymous classes, whose methods can be called only through their interfaces. */
    private static @Nullable Object setting(DataSource dataSource, String name) {
        try {
            Class<?> type = JtaPools.load(POOL, dataSource);
            if (!type.isInstance(dataSource) && !dataSource.isWrapperFor(type)) {
                return null;
            }
            Object pool = type.isInstance(dataSource) ? dataSource : dataSource.unwrap(type);
            Object settings = type.getMethod("getConfiguration").invoke(pool);
            Object ofPool = JtaPools.load(SETTINGS, dataSource)
                    .getMethod("connectionPoolConfiguration")
                    .invoke(settings);
            return JtaPools.load(POOL_SETTINGS, dataSource).getMethod(name).invoke(ofPool);
        } catch (ReflectiveOperationException | SQLException | RuntimeException anotherPool) {
            return null;
        }
    }
}
