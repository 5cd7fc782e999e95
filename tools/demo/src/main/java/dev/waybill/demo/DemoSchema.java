package dev.waybill.demo;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.cli.ErrorLine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;

/** A new schema for one run. The ledger's tables and Waybill's go in it, and its connections see no other. */
final class DemoSchema implements AutoCloseable {

    private final Database database;
    private final Dialect dialect;
    private final String name;
    private final boolean keep;
    private final Screen screen;

    private DemoSchema(Database database, Dialect dialect, String name, boolean keep, Screen screen) {
        this.database = database;
        this.dialect = dialect;
        this.name = name;
        this.keep = keep;
        this.screen = screen;
    }

    static DemoSchema create(Database database, boolean keep, Screen screen) throws SQLException {
        Dialect dialect = Dialect.of(database);
        String name;
        String server;
        try (Connection connection = database.reach().getConnection()) {
            name = dialect.schemaName(
                    connection, "waybill_demo_" + UUID.randomUUID().toString().substring(0, 8));
            server = dialect.describeServer(connection);
        }
        try {
            dialect.createSchema(database, name);
        } catch (SQLException e) {
            throw CommandFailure.usage("The demo needs to create a " + dialect.schemaWord() + " of its own at "
                    + database + ": " + ErrorLine.of(e));
        }
        screen.say(server + ", " + dialect.schemaWord() + " " + name);
        return new DemoSchema(database, dialect, name, keep, screen);
    }

    HikariDataSource pool(int size) {
        return Pools.of(database, name, name, size);
    }

    Database database() {
        return database;
    }

    Dialect dialect() {
        return dialect;
    }

    String name() {
        return name;
    }

    @Override
    public void close() {
        String drop = dialect.dropSchema(name);
        if (keep) {
            screen.say("Kept the " + dialect.schemaWord() + ". To remove it: " + drop);
            return;
        }
        try (Connection connection =
                dialect.connections(database, name, name).getDataSource().getConnection()) {
            Sql.execute(connection, dialect.limitLockWait());
            Sql.execute(connection, drop);
        } catch (SQLException e) {
            screen.say("Could not clean up (" + ErrorLine.of(e) + "). To do so: " + drop);
        }
    }
}
