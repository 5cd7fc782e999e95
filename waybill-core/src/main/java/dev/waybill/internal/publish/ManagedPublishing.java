package dev.waybill.internal.publish;

import dev.waybill.Transaction;
import dev.waybill.spi.ManagedTransaction;
import dev.waybill.spi.TransactionManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Finds or begins a transaction of the application's manager, for publishing in. */
record ManagedPublishing(PublishContext context, TransactionManager manager) {

    HoldingTransaction current(String verb) {
        ManagedTransaction managed = Publisher.writable(manager, verb);
        HoldingTransaction tx = managed.participant() instanceof Member member ? member.transaction() : join(managed);
        if (!tx.context.equals(context)) {
            throw new IllegalStateException("Cannot " + verb + " without a connection: another Waybill node has joined"
                    + " this transaction. Pass its connection.");
        }
        return tx;
    }

    @Nullable
    Connection currentConnection() throws SQLException {
        ManagedTransaction managed = manager.current();
        if (managed == null || managed.hasEnded()) {
            return null;
        }
        if (managed.participant() instanceof Member member) {
            member.transaction().catchUp();
        }
        return managed.connection();
    }

    @Nullable
    Connection heldConnection() {
        ManagedTransaction managed = manager.current();
        return managed == null || managed.hasEnded() ? null : managed.connection();
    }

    /** This thread's transaction, if it has kept events back and is the one on this connection. */
    @Nullable
    HoldingTransaction holdingOn(Connection connection) throws SQLException {
        ManagedTransaction managed = manager.current();
        if (managed == null || managed.hasEnded() || !(managed.participant() instanceof Member member)) {
            return null;
        }
        HoldingTransaction tx = member.transaction();
        return tx.context.equals(context) && !tx.held.isEmpty() && isSame(tx.owned, connection) ? tx : null;
    }

    <R, X extends Exception> R inTransaction(Transaction.Query<R, X> work) throws X {
        AtomicReference<JoinedTransaction> begun = new AtomicReference<>();
        try {
            return manager.inNew(managed -> {
                JoinedTransaction tx = join(managed);
                begun.set(tx);
                boolean sound = false;
                try {
                    R result = work.run(tx);
                    tx.requireSound();
                    sound = true;
                    return result;
                } finally {
                    if (!sound) {
                        tx.beforeRollback();
                    }
                }
            });
        } catch (RuntimeException e) {
            JoinedTransaction tx = begun.get();
            boolean inDoubt = tx != null && tx.isUnconfirmed() && PublishErrors.leavesInDoubt(e, context.store());
            throw inDoubt ? PublishErrors.inDoubt(e) : e;
        }
    }

    /** Frameworks wrap a connection in ways that hide it, so the server is asked. */
    private boolean isSame(Connection one, Connection other) throws SQLException {
        return one.equals(other)
                || context.store().nameOfTransaction(one).equals(context.store().nameOfTransaction(other));
    }

    private JoinedTransaction join(ManagedTransaction managed) {
        JoinedTransaction tx = new JoinedTransaction(context, managed);
        managed.enlist(tx);
        return tx;
    }
}
