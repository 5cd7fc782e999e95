package dev.waybill.internal.store.postgres;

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
import java.util.Objects;

/** Waybill on PostgreSQL. */
public record PostgresStore(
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

    private static final Sql ENCODING = new Sql("SHOW server_encoding");
    private static final Sql DEFAULT_SCHEMA = new Sql("""
            SELECT coalesce(
                (SELECT n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                 WHERE c.oid = to_regclass(? || 'migration')),
                current_schema(), '')""");

    /** The store for the database that the connection leads to. It leaves a transaction open. */
    public static Store open(Connection connection, TableNames names) throws SQLException {
        String encoding = ENCODING.one(connection, row -> row.getString(1));
        if (!encoding.equals("UTF8")) {
            throw new SetupException("The database's encoding is " + encoding
                    + ", which cannot hold every key and id. Use a database created with ENCODING 'UTF8'.");
        }
        if (names.schema() != null) {
            return of(names);
        }
        String schema = DEFAULT_SCHEMA.one(connection, row -> row.getString(1), names.prefix());
        if (schema.isEmpty()) {
            throw new SetupException("The connection's search_path has no schema that this role may use."
                    + " Name one with the setting schema, or grant USAGE on one in the path.");
        }
        return of(names.inSchema(schema));
    }

    /** Whether the connection's transaction has used a table or taken a lock. */
    public static boolean isAtWork(Connection connection) throws SQLException {
        return PostgresSessions.isAtWork(connection);
    }

    /** The store for these names, in {@code public} if they have no schema. */
    public static Store of(TableNames names) {
        Namespace namespace = new Namespace(Objects.requireNonNullElse(names.schema(), "public"), names.prefix());
        return new PostgresStore(
                new PostgresSchema(namespace),
                new PostgresPublishing(namespace),
                new PostgresLog(namespace),
                new PostgresSubscriptions(namespace),
                new PostgresLanes(namespace),
                new PostgresLeases(namespace),
                new PostgresRetries(namespace),
                new PostgresInboxes(namespace),
                new PostgresSealedTypes(namespace),
                new PostgresPayloads(namespace),
                new PostgresPruning(namespace),
                new PostgresInspection(namespace),
                new PostgresFailures(namespace),
                new PostgresRepairs(namespace),
                new PostgresConsistency(namespace),
                new PostgresSessions(namespace));
    }

    @Override
    public Fault classify(SQLException error) {
        return switch (Objects.requireNonNullElse(error.getSQLState(), "")) {
            // Serialisation failure, deadlock, lock timeout.
            case "40001", "40P01", "55P03" -> Fault.CONFLICT;
            // Read-only, disk full, shutting down, crashed, starting up.
            case "25006", "53100", "57P01", "57P02", "57P03" -> Fault.UNAVAILABLE;
            case "42501" -> Fault.FORBIDDEN;
            default -> Fault.OTHER;
        };
    }
}
