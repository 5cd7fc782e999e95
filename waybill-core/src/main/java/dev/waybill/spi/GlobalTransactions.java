package dev.waybill.spi;

import java.time.Duration;

/**
 * A manager whose pool enlists every connection in the thread's transaction, as under JTA. The module {@code
 * waybill-jta} implements it.
 */
@InternalApi
public interface GlobalTransactions extends TransactionManager {

    /** Throws a {@link dev.waybill.SetupException} unless the data source can take part in these transactions. */
    void verify();

    /** Takes this thread out of its transaction, if it is in one. Returns what puts it back, on the same thread. */
    Runnable suspend();

    /** Like {@link #inNew(Work)}, with a timeout in place of the manager's own. */
    <R, X extends Exception> R inNew(Duration timeout, Work<R, X> work) throws X;
}
