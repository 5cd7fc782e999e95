package dev.waybill.cdc;

import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;

/** The databases that have a feed. */
enum Engine {
    POSTGRESQL,
    MYSQL,
    MARIADB;

    DatabaseServer server() {
        return switch (this) {
            case POSTGRESQL -> PostgresServer.shared();
            case MYSQL -> MySqlServer.mysql();
            case MARIADB -> MySqlServer.mariadb();
        };
    }

    /** Takes the payload. */
    String publish() {
        return (this == POSTGRESQL ? "SELECT" : "CALL") + " waybill_publish('test.happened', 'k', ?)";
    }
}
