package dev.waybill.demo;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.cli.Database;

/** Connection pools for the director and the workers. */
final class Pools {

    private Pools() {}

    /** Connections that see only the named schema. */
    static HikariDataSource of(Database database, String schema, String client, int size) {
        HikariConfig config = Dialect.of(database).connections(database, schema, client);
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(0);
        // Whatever the database's default: the ledger relies on row locks, and does not retry.
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        return new HikariDataSource(config);
    }
}
