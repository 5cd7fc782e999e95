package dev.waybill.jta;

import dev.waybill.WaybillException;
import dev.waybill.spi.ManagedTransaction;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One JTA transaction, as the core sees it. It enlists no connection until it is asked for one. At a timeout, the manager
 * ends it on another thread.
 */
final class JtaTransaction implements ManagedTransaction {

    static final String NOT_YOURS = "The JTA transaction was ended or left suspended by the code that ran in it, and"
            + " Waybill must end it. Return to commit, or throw to roll back.";

    private static final Logger log = LoggerFactory.getLogger(JtaTransaction.class);

    /**
     * JTA cannot make a callback the last. One that is registered during the commit goes to the end of the line, so
     * Waybill's goes there this many times. It then follows a callback that was registered by a callback, and so on to
     * this depth. One that comes later still is in the same transaction, and has its events written at once or refused.
     */
    private static final int TURNS = 8;

    private final Transaction transaction;
    private final TransactionSynchronizationRegistry callbacks;
    private final DataSource dataSource;
    private final boolean readOnly;
    private volatile @Nullable EnlistedConnection enlisted;
    private volatile @Nullable Participant participant;
    private volatile boolean ended;
    private boolean begunByWaybill;
    private boolean working;
    private boolean endIsNear;
    private boolean committing;

    JtaTransaction(
            Transaction transaction,
            TransactionSynchronizationRegistry callbacks,
            DataSource dataSource,
            boolean readOnly) {
        this.transaction = transaction;
        this.callbacks = callbacks;
        this.dataSource = dataSource;
        this.readOnly = readOnly;
    }

    static int statusOf(Transaction transaction) {
        try {
            return transaction.getStatus();
        } catch (SystemException e) {
            throw new WaybillException("Could not ask how the JTA transaction stands: " + e, e);
        }
    }

    JtaTransaction ended() {
        ended = true;
        return this;
    }

    /** Waybill has begun this transaction, and nobody may commit it before {@link #endWork}. */
    void beginWork() {
        begunByWaybill = true;
        working = true;
    }

    /** One that has left its thread would otherwise keep its connection and its locks until its timeout. */
    void endWork(boolean onItsThread) {
        if (onItsThread) {
            working = false;
            beforeEnd();
        } else if (!ended) {
            try {
                transaction.rollback();
            } catch (SystemException | IllegalStateException e) {
                log.debug("Could not roll back a transaction that was left suspended.", e);
            }
        }
    }

    @Override
    public Connection connection() {
        EnlistedConnection known = enlisted;
        return (known == null ? join() : known).proxy;
    }

    @Override
    public boolean isReadOnly() {
        return readOnly;
    }

    @Override
    public boolean hasEnded() {
        return ended;
    }

    /** JTA does not tell whether an ORM takes part, or will. */
    @Override
    public boolean writesAtCommit() {
        return !committing;
    }

    @Override
    public @Nullable Participant participant() {
        return participant;
    }

    @Override
    public void enlist(Participant joining) {
        if (enlisted == null) {
            join();
        }
        participant = joining;
    }

    /** It borrows first, so that the pool's callback is registered before Waybill's, and follows it after the end. */
    private EnlistedConnection join() {
        if (statusOf(transaction) != Status.STATUS_ACTIVE) {
            throw new IllegalStateException(
                    "This thread's JTA transaction is marked for rollback, so no commit would follow.");
        }
        try {
            Connection handle = dataSource.getConnection();
            try {
                // A router may have led to another pool than the one that the start tried out.
                EnlistmentCheck.requireEnlisted(handle);
                EnlistedConnection joined = new EnlistedConnection(transaction, handle);
                callbacks.registerInterposedSynchronization(new Turn(joined, 1));
                enlisted = joined;
                return joined;
            } catch (SQLException | RuntimeException e) {
                try (handle) {
                    throw e;
                }
            }
        } catch (SQLException e) {
            throw new WaybillException("Could not join the JTA transaction: " + e.getMessage(), e);
        }
    }

    private void beforeEnd() {
        Participant joined = participant;
        if (joined != null && !endIsNear && !ended) {
            endIsNear = true;
            joined.beforeEnd();
        }
    }

    private void beforeCommit(EnlistedConnection connection) {
        committing = true;
        if (begunByWaybill) {
            SecondResources.requireXa(transaction);
        }
        Participant joined = participant;
        try {
            if (joined != null) {
                beforeEnd();
                requireSound(connection.proxy);
                joined.beforeCommit();
            }
            connection.beforeCommit();
        } catch (SQLException e) {
            throw new WaybillException("The transaction was rolled back: " + e.getMessage(), e);
        }
    }

    /** PostgreSQL would answer the commit of a transaction that an error has doomed as if all were well. */
    private static void requireSound(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT 1");
        }
    }

    private void afterEnd(boolean committed) {
        Participant joined = participant;
        if (joined != null) {
            if (committed) {
                joined.committed();
            }
            joined.afterEnd(committed);
        }
    }

    /** One place in the line. After the end, the first to be called does the work. */
    private final class Turn implements Synchronization {
        private final EnlistedConnection connection;
        private final int number;

        Turn(EnlistedConnection connection, int number) {
            this.connection = connection;
            this.number = number;
        }

        @Override
        public void beforeCompletion() {
            if (working) {
                throw new IllegalStateException(NOT_YOURS);
            }
            if (statusOf(transaction) != Status.STATUS_ACTIVE) {
                committing = true;
            } else if (number < TURNS) {
                callbacks.registerInterposedSynchronization(new Turn(connection, number + 1));
            } else {
                beforeCommit(connection);
            }
        }

        @Override
        public void afterCompletion(int status) {
            if (!ended) {
                ended = true;
                boolean committed = status == Status.STATUS_COMMITTED;
                if (status == Status.STATUS_ROLLEDBACK) {
                    connection.rollBackWhatIsLeft();
                }
                connection.afterEnd(() -> afterEnd(committed));
            }
        }
    }
}
