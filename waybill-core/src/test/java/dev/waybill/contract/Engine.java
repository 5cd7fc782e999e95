package dev.waybill.contract;

import dev.waybill.Migrations;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Preparation;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** The databases that must pass the contract. */
@SuppressWarnings("ImmutableEnumChecker") // A preparation has no state.
public enum Engine {
    POSTGRESQL(Dialect.POSTGRES),
    MYSQL(Dialect.MYSQL),
    MARIADB(Dialect.MYSQL);

    public final Dialect sql;

    /** Waybill's tables, and the one for effects. */
    final Preparation migrated;

    Engine(Dialect sql) {
        this.sql = sql;
        migrated = database -> {
            database.execute(sql.effectTable());
            Migrations.defaults().apply(database.pool(2));
        };
    }

    /** All, unless WAYBILL_TEST_ONLY names some. */
    public static Stream<Engine> chosen() {
        String only = System.getenv().getOrDefault("WAYBILL_TEST_ONLY", "");
        return only.isEmpty()
                ? Arrays.stream(values())
                : Arrays.stream(only.toUpperCase(Locale.ROOT).split(",")).map(Engine::valueOf);
    }

    public DatabaseServer server() {
        return switch (this) {
            case POSTGRESQL -> PostgresServer.shared();
            case MYSQL -> MySqlServer.mysql();
            case MARIADB -> MySqlServer.mariadb();
        };
    }

    /** Where nodes can wake each other, a test must not need the poll. */
    Duration pollInterval() {
        return this == POSTGRESQL ? Duration.ofHours(1) : Duration.ofMillis(100);
    }
}
