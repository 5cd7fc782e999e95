package dev.waybill.spring.internal.transaction;

import dev.waybill.TenantContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Follows every transaction of the application's managers from its beginning. What Spring keeps on the thread is not
 * enough: it looks the same in an after-commit callback as before the commit, and much the same for a connection that
 * was merely borrowed during another database's transaction.
 */
public final class TransactionTracker implements BeanPostProcessor {

    private final Predicate<Object> isWaybills;
    private final ApplicationEventPublisher publisher;

    /** Until there is a node, nothing has a tenant. */
    private volatile TenantContext tenants = TenantContext.of(() -> null, tenant -> {});

    /** The events that aggregates still hold at a commit go to the publisher, if one of them is Waybill's. */
    public TransactionTracker(Predicate<Object> isWaybills, ApplicationEventPublisher publisher) {
        this.isWaybills = isWaybills;
        this.publisher = publisher;
    }

    /** Takes the node's, once there is a node. */
    public void follow(TenantContext nodes) {
        tenants = nodes;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ConfigurableTransactionManager manager) {
            List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            listeners.add(new Follower(new Manager(manager), this));
            manager.setTransactionExecutionListeners(listeners);
        }
        return bean;
    }

    /** Keeps this thread's transaction, if it has one, from committing without an event that was refused. */
    public static void failCurrent(RuntimeException refusal) {
        forCurrent(tracked -> tracked.fail(refusal));
    }

    /** Whether this thread's transaction can only roll back. The managers for JDBC and JPA mark a resource's holder. */
    public static boolean isRollbackOnly() {
        return TransactionSynchronizationManager.getResourceMap().values().stream()
                        .anyMatch(each -> each instanceof ResourceHolderSupport holder && holder.isRollbackOnly())
                || (TransactionSynchronizationManager.isSynchronizationActive()
                        && TransactionSynchronizationManager.getSynchronizations().stream()
                                .anyMatch(each -> each instanceof TrackedJta jta && jta.isRollbackOnly()));
    }

    /** Keeps an event from being published again at the commit, should an aggregate still hold it then. */
    public static void notePublished(Object event) {
        forCurrent(tracked -> tracked.notePublished(event));
    }

    /** The events that aggregates have registered so far keep this thread's tenant, should they wait for the commit. */
    public static void beforeTenantChanges() {
        forCurrent(Tracked::beforeTenantChanges);
    }

    private UnsavedEvents unsavedIn(JpaSession session) {
        return new UnsavedEvents(isWaybills, publisher, session, tenants, tenants.get());
    }

    /** Under JTA a persistence context joins at its first use, by when the thread may be in another tenant. */
    private TrackedJta trackJta(PlatformTransactionManager manager, TransactionStatus status) {
        String beganIn = tenants.get();
        return new TrackedJta(
                manager, status, session -> new UnsavedEvents(isWaybills, publisher, session, tenants, beganIn));
    }

    private static void forCurrent(Consumer<Tracked> action) {
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            for (Object each : TransactionSynchronizationManager.getSynchronizations()) {
                if (each instanceof Tracked tracked) {
                    action.accept(tracked);
                }
            }
        }
    }

    private record Follower(Manager manager, TransactionTracker tracker) implements TransactionExecutionListener {

        @Override
        public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
            if (failure == null
                    && execution instanceof TransactionStatus status
                    && status.isNewTransaction()
                    && TransactionSynchronizationManager.isSynchronizationActive()) {
                PlatformTransactionManager jta = manager.asJta();
                DataSource dataSource = manager.dataSource();
                if (jta != null) {
                    TransactionSynchronizationManager.registerSynchronization(tracker.trackJta(jta, status));
                } else if (dataSource != null
                        && TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                        && TrackedTransaction.on(dataSource) == null) {
                    new TrackedTransaction(manager, status, holder, tracker::unsavedIn).begin();
                }
            }
        }

        /** Spring calls this after the last synchronization, and so after whatever they publish. */
        @Override
        public void beforeCommit(TransactionExecution execution) {
            if (manager.asJta() != null && execution.isNewTransaction()) {
                forCurrent(tracked -> {
                    if (tracked instanceof TrackedJta jta) {
                        jta.commitIsNext();
                    }
                });
            }
            DataSource dataSource = manager.dataSource();
            TrackedTransaction tracked = dataSource == null ? null : TrackedTransaction.on(dataSource);
            if (tracked != null && execution.isNewTransaction()) {
                tracked.commitIsNext(execution);
            }
        }
    }
}
