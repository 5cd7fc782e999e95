package dev.waybill.internal.manual;

import dev.waybill.internal.store.ManualStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.testkit.ManualDelivery;
import java.sql.Connection;
import java.sql.SQLException;

/** Keeps tests off tables that are in real use. They are the tests' from when one empties them until a real node starts. */
public final class Custody {

    private Custody() {}

    /** Comes before all that a start writes: a test's migration, marks or retention would do harm too. */
    public static void check(Store store, Connection connection, ManualDelivery test) throws SQLException {
        if (store.schema().version(connection).installed() == 0) {
            return;
        }
        ManualStore manual = store.manual();
        ManualStore.Use use = manual.use(connection);
        boolean theirs = use.used() && !manual.isForTests(connection);
        connection.rollback();
        if (theirs) {
            test.approve(new ManualDelivery.UsedTables(
                    connection.getMetaData().getURL(), store.schema().location(), use.age()));
        }
    }

    /** For a real node. It writes only after tests, so that it needs no lock otherwise. */
    public static void takeFromTests(Store store, Connection connection) throws SQLException {
        ManualStore manual = store.manual();
        boolean forTests = manual.isForTests(connection);
        connection.rollback();
        if (forTests) {
            manual.endTests(connection);
        }
    }
}
