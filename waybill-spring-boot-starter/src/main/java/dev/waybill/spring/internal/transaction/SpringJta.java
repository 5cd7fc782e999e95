package dev.waybill.spring.internal.transaction;

import dev.waybill.SetupException;
import dev.waybill.jta.Demarcation;
import dev.waybill.jta.JtaTransactions;
import dev.waybill.spi.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import javax.sql.DataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The starter's only use of {@code waybill-jta}. Spring begins and ends the transactions, or its callbacks and its shared
 * entity managers would know nothing of them.
 */
record SpringJta(PlatformTransactionManager manager) implements Demarcation {

    static TransactionManager on(PlatformTransactionManager manager, DataSource pool) {
        JtaTransactionManager spring = (JtaTransactionManager) manager;
        jakarta.transaction.TransactionManager jta = spring.getTransactionManager();
        TransactionSynchronizationRegistry registry = spring.getTransactionSynchronizationRegistry();
        if (jta == null || registry == null) {
            throw new SetupException("Waybill must suspend JTA transactions and follow their commits. Give the"
                    + " JtaTransactionManager its transactionManager and its transactionSynchronizationRegistry.");
        }
        return new JtaTransactions(jta, registry, pool).demarcatedBy(new SpringJta(manager));
    }

    @Override
    public Begun begin(int timeoutSeconds) {
        DefaultTransactionDefinition definition =
                new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        if (timeoutSeconds > 0) {
            definition.setTimeout(timeoutSeconds);
        }
        TransactionStatus status = manager.getTransaction(definition);
        return new Begun() {
            @Override
            public void commit() {
                manager.commit(status);
            }

            @Override
            public void rollBack() {
                manager.rollback(status);
            }
        };
    }

    @Override
    public boolean isReadOnly() {
        return TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    }
}
