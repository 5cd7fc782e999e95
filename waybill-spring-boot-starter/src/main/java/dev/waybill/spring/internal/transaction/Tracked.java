package dev.waybill.spring.internal.transaction;

import org.springframework.transaction.support.TransactionSynchronization;

/** What the starter tells the thread's transaction. {@link TransactionTracker} says what each call is for. */
interface Tracked extends TransactionSynchronization {

    void fail(RuntimeException refusal);

    void notePublished(Object event);

    void beforeTenantChanges();
}
