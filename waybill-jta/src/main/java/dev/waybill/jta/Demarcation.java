package dev.waybill.jta;

import dev.waybill.spi.InternalApi;

/** Begins and ends JTA transactions. */
@InternalApi
public interface Demarcation {

    /** Suspends the thread's transaction, if any, until the new one has ended. Zero seconds leave the usual timeout. */
    Begun begin(int timeoutSeconds) throws Exception;

    /** Whether the thread's transaction was declared read-only, which JTA itself cannot say. */
    default boolean isReadOnly() {
        return false;
    }

    /** Exactly one of its methods is called. */
    interface Begun {
        void commit() throws Exception;

        void rollBack() throws Exception;
    }
}
