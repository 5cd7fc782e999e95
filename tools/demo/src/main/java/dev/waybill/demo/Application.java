package dev.waybill.demo;

import dev.waybill.Transaction;

/** The ledger as a worker runs it: with Waybill, or without. */
interface Application extends AutoCloseable {

    /** Runs a business transaction, and sees to the effects of its events in whatever way it has. */
    boolean transact(Transaction.Query<Boolean, Exception> work) throws Exception;

    @Override
    void close();
}
