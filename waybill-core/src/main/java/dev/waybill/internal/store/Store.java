package dev.waybill.internal.store;

import java.sql.SQLException;

/**
 * One installation in one database. Every call takes a connection with auto-commit off. A call that says it
 * <em>commits</em> is a whole transaction, made on an idle connection; the others join the transaction that is open.
 */
public interface Store {

    SchemaStore schema();

    PublishStore publishing();

    LogStore log();

    SubscriptionStore subscriptions();

    LaneStore lanes();

    LeaseStore leases();

    RetryStore retries();

    InboxStore inboxes();

    SealedTypeStore sealedTypes();

    PayloadStore payloads();

    PruneStore pruning();

    InspectionStore inspection();

    FailureStore failures();

    RepairStore repairs();

    ConsistencyStore consistency();

    Sessions sessions();

    Fault classify(SQLException error);

    /** What an error says about whose fault it is. */
    enum Fault {
        /** Another transaction was in the way. The same work may succeed at once. */
        CONFLICT,
        /** The server is going away, read-only or out of room. */
        UNAVAILABLE,
        /** The role lacks a privilege. */
        FORBIDDEN,
        OTHER
    }
}
