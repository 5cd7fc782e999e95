package dev.waybill.internal.store.mysql;

import dev.waybill.SetupException;
import dev.waybill.internal.store.ConsistencyStore;
import dev.waybill.internal.store.FailureStore;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.internal.store.InspectionStore;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LeaseStore;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.PruneStore;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.store.RepairStore;
import dev.waybill.internal.store.RetryStore;
import dev.waybill.internal.store.SchemaStore;
import dev.waybill.internal.store.SealedTypeStore;
import dev.waybill.internal.store.Sessions;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.SubscriptionStore;
import dev.waybill.internal.store.TableNames;
import java.sql.Connection;
import java.sql.SQLException;

/** Waybill on MySQL and MariaDB. */
public record MySqlStore(
        SchemaStore schema,
        PublishStore publishing,
        LogStore log,
        SubscriptionStore subscriptions,
        LaneStore lanes,
        LeaseStore leases,
        RetryStore retries,
        InboxStore inboxes,
        SealedTypeStore sealedTypes,
        PayloadStore payloads,
        PruneStore pruning,
        InspectionStore inspection,
        FailureStore failures,
        RepairStore repairs,
        ConsistencyStore consistency,
        Sessions sessions)
        implements Store {
    /** The store for the database that the connection leads to. */
    public static Store open(Connection connection, TableNames names) throws SQLException {
        Server server = Server.at(connection);
        if (names.schema() != null) {
            return of(names, server);
        }
        String database =
                Sql.of("SELECT CAST(COALESCE(DATABASE(), '') AS BINARY)").one(connection, row -> Columns.text(row, 1));
        if (database.isEmpty()) {
            throw new SetupException(
                    "The connection is in no database. Name one in its URL, or with the setting schema.");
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
        Namespace namespace = new Namespace(names.schema(), names.prefix());
        Transactions transactions = new Transactions(namespace);
        Claims claims = new Claims(namespace, server);
        Keys keys = new Keys(namespace, server);
        WaitingEvents waiting = new WaitingEvents(namespace, server);
        Batches batches = new Batches(namespace, server, claims, keys, waiting);
        PendingRows pending = new PendingRows(namespace, claims);
        LaneChanges changes = new LaneChanges(namespace, pending);
        Pages pages = new Pages(namespace, pending);
        return new MySqlStore(
                new MySqlSchema(namespace, server, transactions),
                new MySqlPublishing(namespace, server, claims, batches, waiting),
                new MySqlLog(namespace, new ScheduledEvents(namespace, transactions, claims, keys, batches)),
                new MySqlSubscriptions(namespace, transactions, pending, changes),
                new MySqlLanes(namespace, transactions, pages, pending, claims, changes),
                new MySqlLeases(namespace, transactions, new Watermarks(namespace), pending, claims),
                new MySqlRetries(namespace, transactions, pending),
                new MySqlInboxes(namespace, server, transactions),
                new MySqlSealedTypes(namespace, server, transactions),
                new MySqlPayloads(namespace),
                new MySqlPruning(namespace, transactions),
                new MySqlInspection(
                        namespace,
                        new MySqlStatus(namespace, server, new Backlogs(namespace)),
                        new MySqlTraces(namespace)),
                new MySqlFailures(namespace, pending),
                new MySqlRepairs(namespace, transactions, pending),
                new MySqlConsistency(namespace, pending),
                new MySqlSessions());
    }

    @Override
    public Fault classify(SQLException error) {
        return Errors.classify(error);
    }
}
