package dev.waybill.contract;

import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TableNames;
import dev.waybill.internal.store.mysql.MySqlStore;
import dev.waybill.internal.store.postgres.PostgresStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The store itself, for what a node would hide from a test. */
final class Stores {

    private Stores() {}

    /** It leaves the connection idle. */
    static Store open(Engine engine, Connection connection) throws SQLException {
        TableNames names = new TableNames(null, "waybill_");
        Store store = engine == Engine.POSTGRESQL
                ? PostgresStore.open(connection, names)
                : MySqlStore.open(connection, names);
        connection.rollback();
        return store;
    }

    /** Moves a small backlog to the log. */
    static void sequence(Store store, Connection connection) throws SQLException {
        store.log().sequence(connection, 0, List.of(), true, new LogStore.Limit(1000, 1 << 20), "events", false);
    }
}
