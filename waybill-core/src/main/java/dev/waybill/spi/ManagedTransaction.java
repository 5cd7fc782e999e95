package dev.waybill.spi;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** One database transaction of a {@link TransactionManager}, which the manager will end. It is for one thread. */
public interface ManagedTransaction {

    /** The connection that the application's own statements run on, with auto-commit off. */
    Connection connection();

    boolean isReadOnly();

    /** True in the callbacks that follow its commit or rollback. */
    boolean hasEnded();

    /**
     * Whether the application may have changes that are yet to be flushed, as an ORM does. Waybill then waits until
     * {@link Participant#beforeCommit} to lock its keys. It is false once that call has been made or left out.
     */
    boolean writesAtCommit();

    /** What was given to {@link #enlist}, if anything. */
    @Nullable
    Participant participant();

    /** Waybill calls it at most once. */
    void enlist(Participant participant);

    /** Waybill's part in a transaction. The manager calls it on the transaction's thread. */
    interface Participant {

        /** The application has set a savepoint through the manager. */
        default void afterSavepoint(Object savepoint) {}

        /** It is rolling back to one, which may have been set before Waybill took part. */
        default void rollingBackTo(Object savepoint) {}

        /** The commit has succeeded, and the application's callbacks have yet to hear of it. */
        default void committed() {}

        /** The commit or the rollback is near, and the connection is still the transaction's. */
        default void beforeEnd() {}

        /**
         * The last thing before a commit: after the application's callbacks and its flush, and only if the transaction
         * is not marked for rollback. If it throws, the manager rolls back.
         */
        void beforeCommit();

        /**
         * The last thing before the manager gives the connection back, however the transaction has ended.
         *
         * @param committed false after a rollback, and when the outcome is unknown
         */
        void afterEnd(boolean committed);
    }
}
