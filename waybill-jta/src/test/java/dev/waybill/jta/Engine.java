package dev.waybill.jta;

import dev.waybill.Waybill;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import io.agroal.api.configuration.supplier.AgroalConnectionPoolConfigurationSupplier;
import java.util.HashMap;
import java.util.Map;

/** A database and a way to enlist it. The tests share one database on each server. */
enum Engine {
    POSTGRESQL,
    POSTGRESQL_XA,
    MYSQL,
    MARIADB;

    private static final Map<DatabaseServer, TestDatabase> SHARED = new HashMap<>();

    boolean isPostgres() {
        return this == POSTGRESQL || this == POSTGRESQL_XA;
    }

    TestDatabase database() {
        return SHARED.computeIfAbsent(server(), Engine::create);
    }

    void enlist(AgroalConnectionPoolConfigurationSupplier pool) {
        Narayana.enlisting(pool);
        if (this == POSTGRESQL_XA) {
            useXa(pool);
        }
    }

    void useXa(AgroalConnectionPoolConfigurationSupplier pool) {
        pool.connectionFactoryConfiguration()
                .connectionProviderClassName(
                        switch (this) {
                            case POSTGRESQL, POSTGRESQL_XA -> "org.postgresql.xa.PGXADataSource";
                            case MYSQL -> "com.mysql.cj.jdbc.MysqlXADataSource";
                            case MARIADB -> "org.mariadb.jdbc.MariaDbDataSource";
                        });
    }

    private DatabaseServer server() {
        return switch (this) {
            case POSTGRESQL, POSTGRESQL_XA -> PostgresServer.shared();
            case MYSQL -> MySqlServer.mysql();
            case MARIADB -> MySqlServer.mariadb();
        };
    }

    private static TestDatabase create(DatabaseServer server) {
        if (server instanceof PostgresServer postgres) {
            postgres.restartWith("max_prepared_transactions=10");
        }
        TestDatabase database = server.newDatabase();
        database.execute("CREATE TABLE effect (n serial, what varchar(100))");
        database.execute("CREATE TABLE note (id varchar(100) PRIMARY KEY)");
        Waybill.builder(database.pool(2)).publishOnly().start().close();
        return database;
    }
}
