package dev.waybill.internal.store;

import java.sql.SQLException;

/**
 * One installation in one database. Every call takes a connection with auto-commit off. A call that says it
 * <em>commits</em> is a whole transaction, made on an idle connection; the others join the transaction that is open.
 */
public record Store(
        Dialect dialect,
        SchemaStore schema,
        PublishStore publishing,
        LogStore log,
        LaneStore lanes,
        LeaseStore leases,
        PendingStore pending,
        IntakeStore intake,
        RequestStore requests,
        PruneStore pruning,
        Sessions sessions) {

    public SubscriptionStore subscriptions() {
        return new SubscriptionStore(dialect, lanes, pending);
    }

    public LaneChanges laneChanges() {
        return new LaneChanges(dialect, pending);
    }

    public TenantPositions tenantPositions() {
        return new TenantPositions(dialect);
    }

    public LimitStore limits() {
        return new LimitStore(dialect);
    }

    public NoteStore movedTenants() {
        return NoteStore.movedTenants(dialect);
    }

    public NoteStore followedPauses() {
        return NoteStore.followedPauses(dialect);
    }

    public NoteStore keyStoreMarkers() {
        return NoteStore.keyStoreMarkers(dialect);
    }

    public SubjectKeyTable subjectKeys() {
        return new SubjectKeyTable(dialect);
    }

    public TenantStore rowsOf(String tenant) {
        return new TenantStore(dialect, pending, tenant);
    }

    public EndpointStore endpoints() {
        return new EndpointStore(dialect);
    }

    public EndpointQueueStore endpointQueues() {
        return new EndpointQueueStore(dialect);
    }

    public DeliveryStore deliveries() {
        return new DeliveryStore(dialect);
    }

    public DeliveryLog deliveryLog() {
        return new DeliveryLog(dialect);
    }

    public RetryStore retries() {
        return new RetryStore(dialect);
    }

    public InboxStore inboxes() {
        return new InboxStore(dialect);
    }

    public QueueStore queues() {
        return new QueueStore(dialect);
    }

    public StaleStore stale() {
        return new StaleStore(dialect);
    }

    public SealedTypeStore sealedTypes() {
        return new SealedTypeStore(dialect, schema.shapeChecks());
    }

    public PayloadStore payloads() {
        return new PayloadStore(dialect);
    }

    public InspectionStore inspection() {
        return inspection(TenantFilter.ALL);
    }

    public InspectionStore inspection(TenantFilter whose) {
        return new InspectionStore(dialect, whose);
    }

    public HistoryStore history() {
        return new HistoryStore(dialect);
    }

    public FailureStore failures(TenantFilter whose) {
        return new FailureStore(dialect, whose);
    }

    public RepairStore repairs() {
        return new RepairStore(dialect, lanes, pending);
    }

    public RecurringStore recurring() {
        return new RecurringStore(dialect);
    }

    public ActionStore actions() {
        return new ActionStore(dialect);
    }

    public ManualStore manual() {
        return new ManualStore(dialect);
    }

    public Fault classify(SQLException error) {
        return dialect.classify(error);
    }

    /** What an error says about whose fault it is. */
    public enum Fault {
        /** Another transaction was in the way. The same work may succeed at once. */
        CONFLICT,
        /** The server is going away, read-only or out of room. */
        UNAVAILABLE,
        /** The role lacks a privilege. */
        FORBIDDEN,
        OTHER
    }
}
