package dev.waybill.testkit;

import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.util.EnumMap;
import java.util.Map;
import javax.sql.DataSource;

/** One database of each kind for all the tests, as an application's tests would have. */
enum Engine {
    POSTGRESQL,
    MYSQL,
    MARIADB;

    /** The pool has one connection, which the kit must get by with. */
    record Shared(TestDatabase database, DataSource pool) {}

    private static final Map<Engine, Shared> SHARED = new EnumMap<>(Engine.class);
    private static final Map<Engine, Shared> OF_TENANT = new EnumMap<>(Engine.class);

    Shared shared() {
        return SHARED.computeIfAbsent(this, Engine::create);
    }

    Shared ofTenant() {
        return OF_TENANT.computeIfAbsent(this, Engine::create);
    }

    private Shared create() {
        TestDatabase database = server().newDatabase();
        database.execute("CREATE TABLE effect (n serial, what varchar(100))");
        return new Shared(database, database.pool(1));
    }

    private DatabaseServer server() {
        return switch (this) {
            case POSTGRESQL -> PostgresServer.shared();
            case MYSQL -> MySqlServer.mysql();
            case MARIADB -> MySqlServer.mariadb();
        };
    }
}
