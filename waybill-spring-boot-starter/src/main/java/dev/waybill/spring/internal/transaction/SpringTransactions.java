package dev.waybill.spring.internal.transaction;

import dev.waybill.SetupException;
import dev.waybill.spi.ManagedTransaction;
import dev.waybill.spi.TransactionManager;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/**
 * The application's transactions, as the core sees them.
 *
 * @param dataSource what the manager binds its connections under
 */
record SpringTransactions(PlatformTransactionManager manager, DataSource dataSource) implements TransactionManager {

    private static final TransactionDefinition NEW =
            new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

    @Override
    public @Nullable ManagedTransaction current() {
        return TrackedTransaction.on(dataSource);
    }

    /** Not a TransactionTemplate, which wraps checked exceptions, and loses the cause if the rollback fails too. */
    @Override
    public <R, X extends Exception> R inNew(Work<R, X> work) throws X {
        TransactionStatus status = manager.getTransaction(NEW);
        R result;
        try {
            result = work.run(begun());
        } catch (Throwable error) {
            rollBack(status, error);
            throw error;
        }
        manager.commit(status);
        return result;
    }

    private ManagedTransaction begun() {
        ManagedTransaction begun = current();
        if (begun == null) {
            throw new SetupException("The " + manager.getClass().getSimpleName() + " does not share its JDBC"
                    + " connection. Leave its transaction synchronization on, and for JPA give it a JpaDialect that"
                    + " exposes the connection.");
        }
        return begun;
    }

    private void rollBack(TransactionStatus status, Throwable cause) {
        try {
            manager.rollback(status);
        } catch (RuntimeException e) {
            cause.addSuppressed(e);
        }
    }
}
