package dev.waybill.internal.deliver.lane;

import dev.waybill.WaybillException;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.jdbc.Permit;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.publish.HoldingTransaction;
import dev.waybill.internal.publish.ListenerTransaction;
import dev.waybill.internal.publish.Member;
import dev.waybill.internal.store.LaneStore.Lock;
import dev.waybill.internal.store.LaneStore.LockRequest;
import dev.waybill.internal.store.LaneStore.Refusal;
import dev.waybill.internal.store.LaneStore.Taken;
import dev.waybill.internal.store.Sessions.SqlWork;
import dev.waybill.spi.GlobalTransactions;
import dev.waybill.spi.ManagedTransaction;
import dev.waybill.spi.TransactionManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A call in a transaction of the application's manager, which borrows the connection and commits. The lane is taken as
 * the transaction's first statement and settled as its last, so the store's guard covers the application's callbacks and
 * its flush. The listener's timeout covers those too, and what the application does after the commit.
 */
final class ManagedCall extends ListenerCall implements Member {

    private static final Logger log = LoggerFactory.getLogger(ManagedCall.class);
    private static final int PROMPT_SECONDS = 2;

    /** A manager's clock starts before the wait for the pool. Its timeout only frees what an abandoned thread holds. */
    private static final Duration MANAGERS_GRACE = Duration.ofMinutes(1);

    /** The application's transaction manager, and what this node has learnt about it. */
    static final class Manager {
        final TransactionManager transactions;
        /** Whether a connection has been seen to stay the transaction's after a commit. Hibernate can be set either way. */
        volatile boolean keepsConnections;

        Manager(TransactionManager transactions) {
            this.transactions = transactions;
        }
    }

    private final Manager manager;
    private final Duration patience;
    private @Nullable Session session;
    private @Nullable ListenerTransaction tx;
    private @Nullable Throwable thrown;
    private @Nullable Refusal refusal;
    private boolean settled;
    private boolean committed;
    private boolean connected = true;

    ManagedCall(
            DeliveryContext context,
            RunHandle handle,
            Batch batch,
            LockRequest request,
            Manager manager,
            Duration patience) {
        super(context, handle, batch, request);
        this.manager = manager;
        this.patience = patience;
    }

    @Override
    Outcome run() throws SQLException, RunHandle.Abandoned {
        Throwable error = null;
        try (Permit permit = context.connections().reserve()) {
            if (manager.transactions instanceof GlobalTransactions jta) {
                jta.inNew(patience.plus(MANAGERS_GRACE), managed -> work(managed, permit));
            } else {
                manager.transactions.inNew(managed -> work(managed, permit));
            }
        } catch (Throwable e) {
            error = thrown == null ? e : thrown;
        }
        handle.leaveListener();
        if (tx == null) {
            if (refusal != null) {
                return new Refused(refusal);
            }
            throw new SQLException("Could not begin a listener's transaction.", error);
        }
        if (!committed) {
            Throwable cause = error == null ? new WaybillException("The manager rolled the transaction back.") : error;
            // A commit in doubt is no fault of the listener's. Its lane is read afresh, as after a lost connection.
            boolean inDoubt = settled && context.publisher().leavesInDoubt(cause);
            return failed(cause, connected && !inDoubt && !isConnectionLost(cause));
        }
        if (error != null) {
            log.error(
                    "The listener {} has committed, and a callback then failed. That is not retried: {}",
                    handle.lane.subscription.name(),
                    ErrorText.of(redacted(error)));
        }
        return applied(null);
    }

    private boolean work(ManagedTransaction managed, Permit permit) throws SQLException, RunHandle.Abandoned {
        Session adopted = permit.adopt(managed.connection());
        session = adopted;
        managed.enlist(this);
        handle.use(adopted);
        SqlWork stopper;
        Lock lock;
        try {
            adopted.limitSilence(patience);
            stopper = lanes.stopperOf(adopted.connection());
            lock = take(adopted);
        } catch (SQLException e) {
            // It may lead to a demoted primary.
            adopted.destroy();
            throw e;
        }
        if (!(lock instanceof Taken taken)) {
            refusal = (Refusal) lock;
            // Under JTA the store's own rollback has only marked the transaction, and a commit would fail.
            throw new WaybillException("The lane is another's.");
        }
        ListenerTransaction lent = context.publisher().forListener(adopted.connection());
        handle.enterListener(() -> stop(lent, stopper));
        tx = lent;
        thrown = deliver(taken, lent);
        // Left interrupted, the thread would fail the commit or the rollback.
        Thread.interrupted();
        handle.requireCurrent();
        if (thrown != null) {
            // Under JTA the listener can have ended it, and the connection is then back in its pool.
            if (!managed.hasEnded()) {
                lent.beforeRollback();
                connected = adopted.rollBack(lanes::rollBack);
            }
            throw new WaybillException("The listener failed.");
        }
        return true;
    }

    @Override
    public HoldingTransaction transaction() {
        return Objects.requireNonNull(tx);
    }

    /** A manager that gives the connection back within its commit leaves no later chance to restore it. */
    @Override
    public void beforeEnd() {
        if (!manager.keepsConnections) {
            restore();
        }
    }

    @Override
    public void beforeCommit() {
        if (tx == null) {
            return;
        }
        tx.end();
        try {
            handle.requireCurrent();
            tx.writeHeld();
            lanes.settle(session().connection(), request, progress());
            settled = true;
        } catch (SQLException | RunHandle.Abandoned e) {
            thrown = e;
            throw new WaybillException("The listener's transaction cannot commit.");
        }
    }

    @Override
    public void afterEnd(boolean confirmed) {
        committed = confirmed;
        if (tx != null) {
            tx.end();
            tx.afterCommit(confirmed);
            tx.restoreSession();
        }
        try {
            if (!session().connection().isClosed()) {
                if (confirmed) {
                    manager.keepsConnections = true;
                }
                restore();
                connected &= confirmed || session().connection().isValid(PROMPT_SECONDS);
            } else if (manager.keepsConnections) {
                connected = false;
            }
        } catch (SQLException e) {
            connected = false;
        } finally {
            session().handBack();
        }
    }

    private void restore() {
        try {
            session().workOrDestroy(lanes::restore);
            session().endLimit();
        } catch (SQLException e) {
            connected = false;
            log.debug("Could not restore a connection.", e);
        }
    }

    /** The application's statements do not pass through Waybill, so the server must be told to stop them. */
    private void stop(ListenerTransaction lent, @Nullable SqlWork stopper) {
        lent.cancelStatement();
        if (stopper != null) {
            try (Session other = context.connections().open(patience)) {
                stopper.run(other.connection());
            } catch (SQLException e) {
                log.debug("Could not end the session of a listener that was given up.", e);
            }
        }
    }

    private Session session() {
        return Objects.requireNonNull(session);
    }

    private static boolean isConnectionLost(Throwable error) {
        return ErrorText.causes(error).stream()
                .anyMatch(cause -> cause instanceof SQLException sql
                        && String.valueOf(sql.getSQLState()).startsWith("08"));
    }
}
