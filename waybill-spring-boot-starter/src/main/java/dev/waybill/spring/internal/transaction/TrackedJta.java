package dev.waybill.spring.internal.transaction;

import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/** What only Spring knows of a JTA transaction: its aggregates and its refused events. The rest is {@code waybill-jta}'s. */
final class TrackedJta implements Tracked {

    private static final TransactionDefinition JOINING =
            new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_MANDATORY);

    private final PlatformTransactionManager manager;
    private final TransactionStatus status;
    private final Function<JpaSession, UnsavedEvents> unsavedIn;
    private final IdentityHashMap<Object, UnsavedEvents> unsaved = new IdentityHashMap<>(1);
    private @Nullable RuntimeException failure;
    private boolean committing;

    TrackedJta(
            PlatformTransactionManager manager,
            TransactionStatus status,
            Function<JpaSession, UnsavedEvents> unsavedIn) {
        this.manager = manager;
        this.status = status;
        this.unsavedIn = unsavedIn;
    }

    boolean isRollbackOnly() {
        return status.isRollbackOnly();
    }

    /** A participant's rollback marks the JTA transaction, which holds also in the flush of its commit. */
    @Override
    public void fail(RuntimeException cause) {
        failure = new IllegalStateException("The transaction cannot commit without an event that was refused.", cause);
        try {
            manager.rollback(manager.getTransaction(JOINING));
        } catch (RuntimeException ended) {
            cause.addSuppressed(ended);
        }
    }

    @Override
    public void notePublished(Object event) {
        Manager.boundSessions().forEach(session -> session.published().add(event));
    }

    @Override
    public void beforeTenantChanges() {
        unsaved().forEach(UnsavedEvents::noteTenants);
    }

    /** First, because Spring closes the persistence contexts in a {@link #beforeCompletion} of its own. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        committing = true;
    }

    /** It follows every before-commit callback. Spring would only log what it threw. */
    @Override
    public void beforeCompletion() {
        if (committing && !status.isRollbackOnly()) {
            try {
                unsaved().forEach(events -> events.publish(status::flush));
            } catch (RuntimeException e) {
                failure = e;
            }
        }
    }

    /**
     * If a before-commit callback throws a TransactionException, Spring does not roll back, whatever it reports. The
     * thread's next transaction would join this one, and never commit.
     */
    @Override
    public void afterCompletion(int outcome) {
        UserTransaction jta = ((JtaTransactionManager) manager).getUserTransaction();
        if (outcome == STATUS_COMMITTED || !committing || jta == null) {
            return;
        }
        try {
            if (jta.getStatus() != Status.STATUS_NO_TRANSACTION) {
                jta.rollback();
            }
        } catch (SystemException e) {
            throw new TransactionSystemException("Could not roll back after a failed commit.", e);
        }
    }

    void commitIsNext() {
        if (failure != null) {
            throw failure;
        }
    }

    private List<UnsavedEvents> unsaved() {
        return status.isReadOnly()
                ? List.of()
                : Manager.boundSessions().stream()
                        .map(session -> unsaved.computeIfAbsent(session.identity(), same -> unsavedIn.apply(session)))
                        .toList();
    }
}
