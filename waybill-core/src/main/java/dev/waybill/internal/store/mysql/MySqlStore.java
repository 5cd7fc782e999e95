package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.check.SetupMistake;
import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.Sessions;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TableNames;
import java.sql.Connection;
import java.sql.SQLException;

/** Waybill on MySQL and MariaDB. */
public final class MySqlStore {

    private MySqlStore() {}
    /** The store for the database that the connection leads to. */
    public static Store open(Connection connection, TableNames names) throws SQLException {
        Server server = Server.at(connection);
        if (names.schema() != null) {
            return of(names, server);
        }
        String database =
                query("SELECT CAST(COALESCE(DATABASE(), '') AS BINARY)").one(connection, row -> Columns.text(row, 1));
        if (database.isEmpty()) {
            throw new SetupMistake(
                    SetupMistake.Kind.NO_SCHEMA,
                    "The connection is in no database.",
                    "Name one in its URL, or with the setting schema.");
        }
        return of(names.inSchema(database), server);
    }

    /** Whether the connection's transaction has used a table. */
    public static boolean isAtWork(Connection connection) throws SQLException {
        return MySqlSessions.isAtWork(connection);
    }

    /** The store for these names, in the current database if they have no schema. */
    public static Store of(TableNames names) {
        return of(names, Server.UNKNOWN);
    }

    private static Store of(TableNames names, Server server) {
        MySqlDialect db = new MySqlDialect(names.schema(), names.prefix(), server);
        Claims claims = new Claims(db, server);
        Keys keys = new Keys(db, server);
        WaitingEvents waiting = new WaitingEvents(db, server);
        Batches batches = new Batches(db, server, claims, keys, waiting);
        PendingRows pending = new PendingRows(db, claims);
        Pages pages = new Pages(db, pending);
        return new Store(
                db,
                new MySqlSchema(db, server),
                new MySqlPublishing(db, server, claims, batches, waiting),
                new MySqlLog(db, new ScheduledEvents(db, claims, keys, batches)),
                new MySqlLanes(db, pages, pending, claims),
                new MySqlLeases(db, new Watermarks(db), pending, claims),
                pending,
                new MySqlIntake(db),
                new MySqlRequests(db),
                new MySqlPruning(db),
                new Sessions() {});
    }
}
