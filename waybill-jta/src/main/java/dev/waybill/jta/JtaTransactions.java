package dev.waybill.jta;

import static java.util.Objects.requireNonNull;

import dev.waybill.WaybillException;
import dev.waybill.spi.GlobalTransactions;
import dev.waybill.spi.InternalApi;
import dev.waybill.spi.ManagedTransaction;
import jakarta.transaction.InvalidTransactionException;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The application's JTA transactions, for {@link dev.waybill.WaybillBuilder#transactionManager}. Publishing joins the
 * thread's transaction, and each transactional listener runs in a new one, along with the services that it calls.
 */
public final class JtaTransactions implements GlobalTransactions {

    private final TransactionManager manager;
    private final TransactionSynchronizationRegistry registry;
    private final DataSource dataSource;
    private final Demarcation demarcation;
    private volatile @Nullable TransactionSynchronizationRegistry callbacks;

    /** The manager must be Narayana. The data source is the node's, and must enlist its connections there. */
    public JtaTransactions(
            TransactionManager manager, TransactionSynchronizationRegistry registry, DataSource dataSource) {
        this(manager, registry, dataSource, new PlainDemarcation(manager));
    }

    private JtaTransactions(
            TransactionManager manager,
            TransactionSynchronizationRegistry registry,
            DataSource dataSource,
            Demarcation demarcation) {
        this.manager = requireNonNull(manager, "manager");
        this.registry = requireNonNull(registry, "registry");
        this.dataSource = requireNonNull(dataSource, "dataSource");
        this.demarcation = demarcation;
    }

    /** For a framework that must begin and end the transactions itself, as Spring must. */
    @InternalApi
    public JtaTransactions demarcatedBy(Demarcation framework) {
        return new JtaTransactions(manager, registry, dataSource, framework);
    }

    @Override
    public @Nullable ManagedTransaction current() {
        Transaction transaction = threadsTransaction();
        if (transaction == null) {
            return null;
        }
        return switch (JtaTransaction.statusOf(transaction)) {
            case Status.STATUS_NO_TRANSACTION -> null;
            case Status.STATUS_ACTIVE, Status.STATUS_MARKED_ROLLBACK -> follow(transaction);
            // After a timeout its thread goes on, unaware. What Waybill then did on its own connection would commit.
            case Status.STATUS_ROLLING_BACK, Status.STATUS_ROLLEDBACK ->
                throw new IllegalStateException("This thread's JTA transaction has been rolled back, perhaps at its"
                        + " timeout, so no commit would follow. Use a new transaction.");
            default -> viewOf(transaction).ended();
        };
    }

    @Override
    public <R, X extends Exception> R inNew(Work<R, X> work) throws X {
        return inNew(Duration.ZERO, work);
    }

    @Override
    public <R, X extends Exception> R inNew(Duration timeout, Work<R, X> work) throws X {
        Demarcation.Begun begun = begin(timeout);
        Transaction transaction = requireNonNull(threadsTransaction());
        R result;
        try {
            result = run(transaction, work);
        } catch (Throwable error) {
            try {
                begun.rollBack();
            } catch (Exception e) {
                error.addSuppressed(e);
            }
            throw error;
        }
        try {
            begun.commit();
        } catch (Exception e) {
            throw CommitErrors.explain(e, JtaTransaction.statusOf(transaction) == Status.STATUS_COMMITTED);
        }
        return result;
    }

    @Override
    public Runnable suspend() {
        if (threadsTransaction() == null) {
            return () -> {};
        }
        try {
            Transaction suspended = manager.suspend();
            return () -> resume(suspended);
        } catch (SystemException e) {
            throw new WaybillException("Could not suspend the JTA transaction: " + e, e);
        }
    }

    @Override
    public void verify() {
        inNew(transaction -> EnlistmentCheck.run(dataSource));
    }

    private Demarcation.Begun begin(Duration timeout) {
        try {
            return demarcation.begin(
                    (int) Math.min(Integer.MAX_VALUE, timeout.plusMillis(999).toSeconds()));
        } catch (Exception e) {
            throw new WaybillException("Could not begin a JTA transaction: " + e, e);
        }
    }

    private <R, X extends Exception> R run(Transaction transaction, Work<R, X> work) throws X {
        JtaTransaction followed = follow(transaction);
        followed.beginWork();
        try {
            R result = work.run(followed);
            if (!transaction.equals(threadsTransaction())) {
                throw new IllegalStateException(JtaTransaction.NOT_YOURS);
            }
            return result;
        } finally {
            followed.endWork(transaction.equals(threadsTransaction()));
        }
    }

    private JtaTransaction follow(Transaction transaction) {
        if (registry.getResource(this) instanceof JtaTransaction known) {
            return known;
        }
        JtaTransaction followed = viewOf(transaction);
        registry.putResource(this, followed);
        return followed;
    }

    private JtaTransaction viewOf(Transaction transaction) {
        TransactionSynchronizationRegistry known = callbacks;
        if (known == null) {
            known = NarayanaRegistry.behind(transaction);
            callbacks = known;
        }
        return new JtaTransaction(transaction, known, dataSource, demarcation.isReadOnly());
    }

    private @Nullable Transaction threadsTransaction() {
        try {
            return manager.getTransaction();
        } catch (SystemException e) {
            throw new WaybillException("Could not ask for the JTA transaction: " + e, e);
        }
    }

    private void resume(Transaction suspended) {
        try {
            manager.resume(suspended);
        } catch (InvalidTransactionException | SystemException e) {
            throw new WaybillException("Could not resume the JTA transaction: " + e, e);
        }
    }
}
