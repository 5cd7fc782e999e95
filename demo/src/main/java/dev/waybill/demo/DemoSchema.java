package dev.waybill.demo;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.cli.ErrorLine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** A new schema for one run. The ledger's tables and Waybill's go in it, and its connections see no other. */
final class DemoSchema implements AutoCloseable {

    private static final int QUERY_DEADLINE_SECONDS = 60;

    private final Database database;
    private final String name = "waybill_demo_" + UUID.randomUUID().toString().substring(0, 8);
    private final boolean keep;
    private final Screen screen;

    private DemoSchema(Database database, boolean keep, Screen screen) {
        this.database = database;
        this.keep = keep;
        this.screen = screen;
    }

    static DemoSchema create(Database database, boolean keep, Screen screen) throws SQLException {
        database.reach();
        DemoSchema schema = new DemoSchema(database, keep, screen);
        try (Connection connection = schema.dataSource().getConnection()) {
            schema.createOn(connection);
        }
        return schema;
    }

    /** Connections to the named schema, which the server lists under the given client's name. */
    static DataSource dataSource(Database database, String schema, String client) {
        PGSimpleDataSource source = (PGSimpleDataSource) database.dataSource();
        source.setCurrentSchema(schema);
        source.setApplicationName(client);
        source.setSocketTimeout(QUERY_DEADLINE_SECONDS);
        return source;
    }

    DataSource dataSource() {
        return dataSource(database, name, name);
    }

    Database database() {
        return database;
    }

    String name() {
        return name;
    }

    @Override
    public void close() {
        if (keep) {
            screen.say("Kept the schema. To remove it: " + drop());
            return;
        }
        try (Connection connection = dataSource().getConnection()) {
            Sql.execute(connection, "SET lock_timeout = '5s'; " + drop());
        } catch (SQLException e) {
            screen.say("Could not clean up (" + ErrorLine.of(e) + "). To do so: " + drop());
        }
    }

    private String drop() {
        return "DROP SCHEMA " + name + " CASCADE";
    }

    private void createOn(Connection connection) throws SQLException {
        // The ledger's SQL names no schema, and the user may well have a table called account.
        if (!Sql.texts(connection, "SHOW search_path").equals(List.of(name))) {
            throw CommandFailure.usage(
                    "The connection ignores the search path that the demo asks for, as a pooler may. Give a direct URL.");
        }
        String server = Sql.texts(connection, """
                SELECT format('PostgreSQL %s, fsync %s, synchronous_commit %s',
                    split_part(current_setting('server_version'), ' ', 1),
                    current_setting('fsync'), current_setting('synchronous_commit'))""").get(0);
        try {
            Sql.execute(connection, "CREATE SCHEMA " + name);
        } catch (SQLException e) {
            throw CommandFailure.usage(
                    "The demo needs to create a schema of its own in " + database + ": " + ErrorLine.of(e));
        }
        screen.say(server + ", schema " + name);
    }
}
