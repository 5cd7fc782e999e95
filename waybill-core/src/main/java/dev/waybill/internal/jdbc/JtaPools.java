package dev.waybill.internal.jdbc;

import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;

/** Recognises the pools that enlist their connections in JTA transactions. JDBC has no call for that. */
public final class JtaPools {

    private static final List<String> CLASSES = List.of(
            "com.atomikos.jdbc.AbstractDataSourceBean",
            "com.atomikos.jdbc.internal.AbstractDataSourceBean",
            "dev.snowdrop.boot.narayana.core.jdbc.NarayanaDataSource",
            "me.snowdrop.boot.narayana.core.jdbc.NarayanaDataSource",
            "org.apache.commons.dbcp2.managed.BasicManagedDataSource",
            "org.apache.commons.dbcp2.managed.ManagedDataSource",
            "org.apache.tomcat.dbcp.dbcp2.managed.BasicManagedDataSource",
            // WildFly, Liberty, GlassFish, WebLogic and TomEE. All but the last use one class with JTA and without.
            "org.jboss.as.connector.subsystems.datasources.WildFlyDataSource",
            "com.ibm.ws.rsadapter.jdbc.WSJdbcDataSource",
            "com.sun.gjc.spi.base.AbstractDataSource",
            "weblogic.jdbc.common.internal.RmiDataSource",
            "org.apache.openejb.resource.jdbc.managed.local.ManagedDataSource");

    private JtaPools() {}

    public static boolean include(DataSource dataSource) {
        return Agroal.enlists(dataSource) || CLASSES.stream().anyMatch(name -> isOrWraps(dataSource, name));
    }

    /** An application server shows a pool's classes to the pool's loader, and a wrapper's may be the application's. */
    static Class<?> load(String name, DataSource near) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, near.getClass().getClassLoader());
        } catch (ClassNotFoundException e) {
            return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        }
    }

    private static boolean isOrWraps(DataSource dataSource, String name) {
        try {
            Class<?> type = load(name, dataSource);
            return type.isInstance(dataSource) || dataSource.isWrapperFor(type);
        } catch (ClassNotFoundException | LinkageError | SQLException | RuntimeException anotherPool) {
            return false;
        }
    }
}
