package dev.waybill.cli.relay;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.cli.Database;
import java.time.Duration;
import java.util.Map;

/** The settings of the process's pools. Each opens when it is first used. */
final class Pools {

    /** For the work that is not counted as the node's background work, such as its start. */
    private static final int SPARE = 2;

    /** Small, since hundreds of tenants may share a server. */
    private static final int FOR_A_TENANT = 5;

    private static final Map<String, String> POSTGRESQL =
            Map.of("ApplicationName", "waybill relay", "tcpKeepAlive", "true");
    /** The node has shorter deadlines of its own. This one is for what the pool and the driver send themselves. */
    private static final Map<String, String> MYSQL = Map.of("socketTimeout", "600000");

    private Pools() {}

    static void size(HikariDataSource pool, int connections) {
        pool.setMaximumPoolSize(connections + SPARE);
        pool.setMinimumIdle(SPARE);
    }

    static void sizeForVisitors(HikariDataSource pool) {
        pool.setMaximumPoolSize(SPARE);
        pool.setMinimumIdle(0);
    }

    static void sizeForTenant(HikariDataSource pool) {
        pool.setMaximumPoolSize(FOR_A_TENANT);
        pool.setMinimumIdle(0);
        pool.setIdleTimeout(Duration.ofSeconds(30).toMillis());
    }

    static void aim(HikariDataSource pool, Database database) {
        pool.setDataSource(database.dataSource(database.isMySql() ? MYSQL : POSTGRESQL));
        pool.setPoolName("waybill");
        pool.setInitializationFailTimeout(-1);
        // An outage shows in the log only once a wait for a connection has ended.
        pool.setConnectionTimeout(5_000);
        pool.setValidationTimeout(2_000);
    }
}
