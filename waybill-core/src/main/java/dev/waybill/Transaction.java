package dev.waybill;

import java.sql.Connection;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * An open transaction that Waybill, or the application's manager, will end. It is for one thread, until the code it was
 * given to returns.
 *
 * <p>Applications may implement it, for example to call a listener from a unit test. Methods that later releases add will
 * have defaults.
 */
public interface Transaction {

    /**
     * The connection to do the work on. Savepoints work. Closing it does nothing. Committing it, rolling it back or
     * turning on auto-commit throws, and fails the transaction even if the exception is caught. Do not go round it
     * by way of {@code ResultSet.getStatement()}: Waybill would miss a rollback to a savepoint there.
     */
    Connection connection();

    /**
     * Publishes an event as {@link Waybill#publish(Connection, Object)} does, and returns its id. A listener's events are checked at once
     * and written just before its commit, so that a slow listener holds no key. In {@code inTransaction} an event may be written with the
     * next statement or the commit. If that fails, as for an id that was used for another type or key, so does the transaction.
     */
    default String publish(Object event) {
        return publishAll(Collections.singletonList(event)).get(0);
    }

    /** Publishes all of the events or none, and returns their ids in the same order. */
    List<String> publishAll(Collection<?> events);

    /** Writes an event at once, and says whether it was new, as {@link Waybill#publishIfNew(Connection, Object)} does. */
    default boolean publishIfNew(Object event) {
        throw new UnsupportedOperationException("This Transaction does not implement publishIfNew.");
    }

    /** Cancels a scheduled event of this node's source. False if there is none, as when it has already fallen due. */
    boolean cancel(String id);

    boolean cancel(String source, String id);

    /** Moves a scheduled event of this node's source, as {@link Waybill#reschedule(Connection, String, Instant)} does. */
    default boolean reschedule(String id, Instant due) {
        throw new UnsupportedOperationException("This Transaction does not implement reschedule.");
    }

    default boolean reschedule(String source, String id, Instant due) {
        throw new UnsupportedOperationException("This Transaction does not implement reschedule.");
    }

    /** Work to do in a transaction. */
    @FunctionalInterface
    interface Work<X extends Exception> {
        void run(Transaction tx) throws X;
    }

    /** Work to do in a transaction, with a result. */
    @FunctionalInterface
    interface Query<R, X extends Exception> {
        R run(Transaction tx) throws X;
    }
}
