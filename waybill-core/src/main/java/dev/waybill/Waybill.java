package dev.waybill;

import java.sql.Connection;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import javax.sql.DataSource;

/**
 * A running node: it publishes events in business transactions and delivers them to its listeners. It is safe to share
 * between threads, and one per database is enough for a process.
 *
 * <p>An <em>event</em>, wherever one is published, is a {@link NewEvent}, or an object whose class is marked {@link
 * EventType} or was given to {@link WaybillBuilder#eventType}.
 */
public interface Waybill extends AutoCloseable {

    /** Begins a node on the application's own database. The data source should be a pool. */
    static WaybillBuilder builder(DataSource dataSource) {
        return new WaybillBuilder(dataSource);
    }

    /**
     * Runs work in a new transaction, which commits if the work returns and rolls back if it throws. It never joins
     * another transaction. If the node has a transaction manager, it is one of the manager's, and so are the exceptions
     * from its beginning and from a commit that was refused.
     *
     * @throws CommitInDoubtException if it may have committed
     * @throws WaybillException if the transaction could not begin, or was rolled back
     */
    <X extends Exception> void inTransaction(Transaction.Work<X> work) throws X;

    /** Like {@link #inTransaction}, and returns the work's result. */
    <R, X extends Exception> R fromTransaction(Transaction.Query<R, X> query) throws X;

    /**
     * Publishes an event in the transaction that this thread is in. The node needs a {@linkplain
     * WaybillBuilder#transactionManager transaction manager}, which the Spring Boot starter gives it.
     *
     * @return the event's id
     * @throws IllegalArgumentException if the event is malformed or past a limit, or its id was used for another type
     *     or key; the transaction stays usable
     * @throws IllegalStateException if there is no transaction on the node's data source, or it is read-only or over
     * @throws WaybillException if the database refuses; the cause is its {@code SQLException}
     */
    String publish(Object event);

    /** Like {@link #publish(Object)} for all of the events or none. Returns their ids in the same order. */
    List<String> publishAll(Collection<?> events);

    /** Like {@link #publishIfNew(Connection, Object)}, in the transaction that this thread is in. */
    default boolean publishIfNew(Object event) {
        throw new UnsupportedOperationException("This Waybill does not implement publishIfNew.");
    }

    /** Like {@link #cancel(Connection, String)}, in the transaction that this thread is in. */
    boolean cancel(String id);

    boolean cancel(String source, String id);

    /** Like {@link #reschedule(Connection, String, Instant)}, in the transaction that this thread is in. */
    default boolean reschedule(String id, Instant due) {
        throw new UnsupportedOperationException("This Waybill does not implement reschedule.");
    }

    default boolean reschedule(String source, String id, Instant due) {
        throw new UnsupportedOperationException("This Waybill does not implement reschedule.");
    }

    /**
     * Writes an event in the transaction that is open on the connection, which the caller commits or rolls back.
     *
     * @return the event's id
     * @throws IllegalArgumentException if the event is malformed or past a limit, or its id was used for another type
     *     or key; the transaction stays usable
     * @throws IllegalStateException if the connection is in auto-commit or read-only
     * @throws WaybillException if the database refuses; the cause is its {@code SQLException}
     */
    String publish(Connection connection, Object event);

    /** Publishes all of the events or none, and returns their ids in the same order. */
    List<String> publishAll(Connection connection, Collection<?> events);

    /**
     * Like {@link #publish(Connection, Object)}, for an event with {@linkplain NewEvent#withId an id of its own}. It is
     * always written at once, and holds its key and its id until the transaction ends.
     *
     * @return false if it was a repeat, and so will not be delivered again
     */
    default boolean publishIfNew(Connection connection, Object event) {
        throw new UnsupportedOperationException("This Waybill does not implement publishIfNew.");
    }

    /**
     * Cancels a scheduled event of this node's source, in the transaction that is open on the connection. Its id can
     * then be used again. False if there is none, as when it has already fallen due.
     */
    boolean cancel(Connection connection, String id);

    boolean cancel(Connection connection, String source, String id);

    /**
     * Moves a scheduled event of this node's source to another time, in the transaction that is open on the connection.
     * Its content stays as it is, and a time in the past makes it due at once.
     *
     * @return false if no event is waiting under this id, as when it has already fallen due
     * @throws IllegalArgumentException if the time is outside the years 1 to 9999; the transaction stays usable
     * @throws IllegalStateException if the connection is in auto-commit
     * @throws WaybillException if the database refuses; the cause is its {@code SQLException}
     */
    default boolean reschedule(Connection connection, String id, Instant due) {
        throw new UnsupportedOperationException("This Waybill does not implement reschedule.");
    }

    default boolean reschedule(Connection connection, String source, String id, Instant due) {
        throw new UnsupportedOperationException("This Waybill does not implement reschedule.");
    }

    /** Protection against repeats, for consumers that are not Waybill listeners. */
    Guards guards();

    /** Protection against repeats, for API calls that come with an {@code Idempotency-Key}. */
    default RequestGuard requestGuard() {
        throw new UnsupportedOperationException("This Waybill does not implement requestGuard.");
    }

    /**
     * Makes this thread work for a tenant until the scope is closed. Publishing, cancelling, rescheduling and the guards
     * then concern that tenant. It sets the node's {@link TenantContext}, if there is one.
     */
    default TenantContext.Scope enterTenant(String tenant) {
        throw new UnsupportedOperationException("This Waybill does not implement enterTenant.");
    }

    /** The databases of the tenants that have their own. */
    default TenantDatabases tenantDatabases() {
        throw new UnsupportedOperationException("This Waybill does not implement tenantDatabases.");
    }

    /**
     * Where to hand in messages for one of this node's inboxes.
     *
     * @throws IllegalArgumentException if the builder was given no inbox of that name
     */
    Intake intake(String inbox);

    /** The customers' webhook endpoints of this thread's tenant at each call, or else those that have no tenant. */
    default Endpoints endpoints() {
        throw new UnsupportedOperationException("This Waybill does not implement endpoints.");
    }

    /** Seals the application's own values with the keys of {@linkplain Subject subjects}. The node needs a keyring. */
    default SubjectKeys subjectKeys() {
        throw new UnsupportedOperationException("This Waybill does not implement subjectKeys.");
    }

    /** What an operator can see and do. */
    Operations operations();

    /** Whether this node can do its work now. It answers from memory; {@link Status#health} judges all nodes' progress. */
    Health health();

    /**
     * Whether the node should stay in service, as a readiness probe asks. It is {@link #health}, but for the problems in
     * {@linkplain TenantDatabases tenants' own databases}: without the node, the other tenants would suffer too.
     */
    default boolean ready() {
        return health().healthy();
    }

    /**
     * Stops the node. Running listeners get the drain timeout to finish, and are then rolled back at no attempt.
     * Undelivered events stay in the database for another node or the next start. The data source is left open. An
     * interrupt does not shorten the wait, and is kept.
     */
    @Override
    void close();
}
