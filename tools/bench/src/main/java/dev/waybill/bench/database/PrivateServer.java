package dev.waybill.bench.database;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;

/** A server of the benchmark's own, on disk and syncing each commit. It goes when this JVM exits. */
public enum PrivateServer {
    POSTGRES,
    MYSQL,
    MARIADB;

    /** Fails unless the launcher found or installed the program, and has servers keep their data on disk. */
    public static void prepare(String program) {
        String variable = "WAYBILL_TEST_" + program;
        if (System.getenv().getOrDefault(variable, "").isEmpty()) {
            throw CommandFailure.usage("The server's programs were not found, and could not be installed. Set "
                    + variable + " to their folder, or name a running server: see --help.");
        }
        System.setProperty(DatabaseServer.DURABLE, "true");
    }

    /** Starts it, with what a change feed needs if one will follow it. */
    public Database start(boolean forFeed) {
        prepare(name());
        if (this == POSTGRES) {
            PostgresServer server = PostgresServer.shared();
            // A checkpoint would fall on one contender's run, and not on the next one's. So would its full-page images.
            server.restartWith(
                    "max_connections=500",
                    "max_wal_size=8GB",
                    "checkpoint_timeout=1h",
                    "wal_level=" + (forFeed ? "logical" : "replica"));
            return new Database(server.newDatabase().url(), "", "");
        }
        MySqlServer server = this == MYSQL ? MySqlServer.mysql() : MySqlServer.mariadb();
        TestDatabase database = server.newDatabase();
        return new Database(server.url(MySqlServer.Brand.MARIADB, database.name(), server.port()), "", "");
    }
}
