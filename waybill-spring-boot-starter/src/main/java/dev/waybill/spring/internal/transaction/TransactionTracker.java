package dev.waybill.spring.internal.transaction;

import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Follows every transaction of the application's managers from its beginning. What Spring keeps on the thread is not
 * enough: it looks the same in an after-commit callback as before the commit, and much the same for a connection that
 * was merely borrowed during another database's transaction.
 */
public final class TransactionTracker implements BeanPostProcessor {

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ConfigurableTransactionManager manager) {
            List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            listeners.add(new Follower(new Manager(manager)));
            manager.setTransactionExecutionListeners(listeners);
        }
        return bean;
    }

    /** Keeps this thread's transaction, if it has one, from committing without an event that was refused. */
    public static void failCurrent(RuntimeException refusal) {
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            for (Object each : TransactionSynchronizationManager.getSynchronizations()) {
                if (each instanceof TrackedTransaction tracked) {
                    tracked.fail(refusal);
                }
            }
        }
    }

    private record Follower(Manager manager) implements TransactionExecutionListener {

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
            if (failure == null
                    && execution instanceof TransactionStatus status
                    && status.isNewTransaction()
                    && TransactionSynchronizationManager.isSynchronizationActive()) {
                DataSource dataSource = manager.dataSource();
                if (dataSource != null
                        && TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                        && TrackedTransaction.on(dataSource) == null) {
                    new TrackedTransaction(manager, status, holder).begin();
                }
            }
        }

        /** Spring calls this after the last synchronization, and so after whatever they publish. */
        @Override
        public void beforeCommit(TransactionExecution execution) {
            DataSource dataSource = manager.dataSource();
            TrackedTransaction tracked = dataSource == null ? null : TrackedTransaction.on(dataSource);
            if (tracked != null && execution.isNewTransaction()) {
                tracked.commitIsNext(execution);
            }
        }
    }
}
