package dev.waybill.internal.jdbc;

import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** Asks a pool how large it is. JDBC has no call for that, and the core depends on no pool. */
public final class PoolSize {

    private static final String HIKARI = "com.zaxxer.hikari.HikariDataSource";

    /** HikariCP, Commons DBCP, Tomcat JDBC and c3p0. */
    private static final List<String> GETTERS =
            List.of("getMaximumPoolSize", "getMaxTotal", "getMaxActive", "getMaxPoolSize");

    private static final ClassValue<Boolean> POOLS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return Arrays.stream(type.getMethods()).map(Method::getName).anyMatch(GETTERS::contains);
            } catch (LinkageError namesAMissingClass) {
                return false;
            }
        }
    };

    private PoolSize() {}

    /** Whether it is one of those pools itself, and no wrapper around one. */
    static boolean isPool(DataSource dataSource) {
        return POOLS.get(dataSource.getClass());
    }

    /** Whether it is known to lend the same connections whoever asks. A subclass or a wrapper may set them up for a tenant. */
    public static boolean isPlain(DataSource dataSource) {
        return dataSource.getClass().getName().equals(HIKARI);
    }

    public static OptionalInt of(DataSource dataSource) {
        Object pool = behindWrappers(dataSource);
        return IntStream.concat(
                        GETTERS.stream().mapToInt(getter -> ask(pool, getter)), IntStream.of(Agroal.sizeOf(dataSource)))
                .filter(size -> size > 0)
                .findFirst();
    }

    private static Object behindWrappers(DataSource dataSource) {
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            Class<?> hikari = Class.forName(HIKARI, false, loader);
            return dataSource.isWrapperFor(hikari) ? dataSource.unwrap(hikari) : dataSource;
        } catch (ClassNotFoundException | SQLException | RuntimeException notHikari) {
            return dataSource;
        }
    }

    private static int ask(Object pool, String getter) {
        try {
            return pool.getClass().getMethod(getter).invoke(pool) instanceof Integer size ? size : 0;
        } catch (ReflectiveOperationException anotherKindOfPool) {
            return 0;
        }
    }
}
