package dev.waybill.spring.internal.transaction;

import static java.util.stream.Collectors.joining;

import dev.waybill.spi.ManagedTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** One physical transaction. It is bound under its connection's holder, so suspending that hides it too. */
final class TrackedTransaction implements ManagedTransaction, Tracked {

    private enum Phase {
        OPEN,
        COMMITTING,
        ENDED
    }

    private static final Logger log = LoggerFactory.getLogger(TrackedTransaction.class);

    private final TransactionStatus status;
    private final ConnectionHolder holder;
    private final @Nullable JpaSession session;
    private final @Nullable UnsavedEvents unsaved;
    private Phase phase = Phase.OPEN;
    private boolean finishRegistered;
    private @Nullable Connection connection;
    private @Nullable Participant participant;
    private @Nullable RuntimeException refusal;

    TrackedTransaction(
            Manager manager,
            TransactionStatus status,
            ConnectionHolder holder,
            Function<JpaSession, UnsavedEvents> unsavedIn) {
        this.status = status;
        this.holder = holder;
        this.session = manager.session();
        this.unsaved = session == null || status.isReadOnly() ? null : unsavedIn.apply(session);
    }

    static @Nullable TrackedTransaction on(DataSource dataSource) {
        Object holder = TransactionSynchronizationManager.getResource(dataSource);
        return holder == null ? null : (TrackedTransaction) TransactionSynchronizationManager.getResource(holder);
    }

    void begin() {
        TransactionSynchronizationManager.bindResource(holder, this);
        TransactionSynchronizationManager.registerSynchronization(this);
    }

    /** Asked again after the transaction's end, the holder would have Hibernate borrow another. */
    @Override
    public Connection connection() {
        if (connection == null) {
            connection = holder.getConnection();
        }
        return connection;
    }

    @Override
    public boolean isReadOnly() {
        return status.isReadOnly();
    }

    /** Hibernate has callbacks of its own, which run after the commit and before Spring learns of it. */
    @Override
    public boolean hasEnded() {
        return phase == Phase.ENDED || (phase == Phase.COMMITTING && session != null && !session.isInTransaction());
    }

    @Override
    public boolean writesAtCommit() {
        return session != null && phase == Phase.OPEN;
    }

    @Override
    public @Nullable Participant participant() {
        return participant;
    }

    @Override
    public void enlist(Participant joining) {
        participant = joining;
    }

    /** The mark is on the holder, where rolling back to a savepoint clears it. */
    @Override
    public void fail(RuntimeException cause) {
        if (phase == Phase.OPEN) {
            refusal = cause;
            holder.setRollbackOnly();
        }
    }

    @Override
    public void notePublished(Object event) {
        if (session != null) {
            session.published().add(event);
        }
    }

    @Override
    public void beforeTenantChanges() {
        if (unsaved != null && phase == Phase.OPEN) {
            unsaved.noteTenants();
        }
    }

    void commitIsNext(TransactionExecution committing) {
        if (!committing.equals(status)) {
            if (participant != null) {
                throw new IllegalStateException(
                        "A second transaction manager on the same DataSource would commit part"
                                + " of a transaction that has Waybill's events or claim. Use the JPA manager for JDBC work too.");
            }
            return;
        }
        if (unsaved != null) {
            unsaved.publish(status::flush);
        }
        if (participant != null) {
            if (status.isRollbackOnly()) {
                // Spring would commit all the same, and then report a rollback.
                throw new IllegalStateException("The transaction was marked rollback-only while it was committing.");
            }
            if (session != null && session.flushesAtCommit()) {
                status.flush();
            }
        }
        // JPA's manager does not look at the holder, and none does once the commit has begun.
        if (refusal != null && holder.isRollbackOnly()) {
            throw new IllegalStateException(
                    "The transaction cannot commit without an event that was refused.", refusal);
        }
        if (participant != null) {
            participant.beforeCommit();
        }
        phase = Phase.COMMITTING;
    }

    /** First, so that the transaction counts as ended in all other callbacks. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void beforeCompletion() {
        // Registered now, it runs after the application's callbacks.
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int outcome) {
                finish(outcome);
            }
        });
        finishRegistered = true;
        if (participant != null) {
            participant.beforeEnd();
        }
    }

    @Override
    public void savepoint(Object savepoint) {
        if (participant != null) {
            participant.afterSavepoint(savepoint);
        }
    }

    @Override
    public void savepointRollback(Object savepoint) {
        if (participant != null) {
            participant.rollingBackTo(savepoint);
        }
    }

    @Override
    public void afterCommit() {
        phase = Phase.ENDED;
        if (participant != null) {
            participant.committed();
        }
    }

    @Override
    public void afterCompletion(int outcome) {
        phase = Phase.ENDED;
        if (!finishRegistered) {
            finish(outcome);
        }
    }

    private void finish(int outcome) {
        TransactionSynchronizationManager.unbindResource(holder);
        if (participant != null) {
            if (outcome != STATUS_COMMITTED) {
                rollBackWhatIsLeft();
            }
            participant.afterEnd(outcome == STATUS_COMMITTED);
        }
    }

    /**
     * If a before-commit callback throws a TransactionException, Spring does not roll back, whatever it reports.
     * Turning auto-commit on again would then commit the work without Waybill's part of it, and Hibernate
     * would keep its connection for good.
     */
    private void rollBackWhatIsLeft() {
        try {
            if (session != null) {
                session.rollBack();
            } else if (connection != null && !connection.isClosed() && !connection.getAutoCommit()) {
                connection.rollback();
            }
        } catch (SQLException | RuntimeException e) {
            log.debug("Could not roll back after a failed commit.", e);
        }
    }
}
