package dev.waybill.spi;

import org.jspecify.annotations.Nullable;

/**
 * The transactions of the application's own framework, on the node's data source. With one, a node runs transactional
 * listeners and {@code inTransaction} in them, and can publish without being given a connection.
 */
public interface TransactionManager {

    /** The transaction that this thread is in, or null. A suspended one does not count. */
    @Nullable
    ManagedTransaction current();

    /**
     * Runs work in a new transaction, on a connection of its own. It commits if the work returns. If the work throws, it
     * rolls back and throws that same exception. It also throws if the transaction could not begin or commit.
     */
    <R, X extends Exception> R inNew(Work<R, X> work) throws X;

    /** Work to do in a managed transaction. */
    @FunctionalInterface
    interface Work<R, X extends Exception> {
        R run(ManagedTransaction transaction) throws X;
    }
}
