package dev.waybill.internal.publish;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.spi.ManagedTransaction;
import java.sql.SQLException;
import java.util.List;

/**
 * A business transaction of the application's manager. Under an ORM it keeps back the events that lock something. Written
 * at once, they would take their keys before the flush in one transaction and after it in another, and deadlock.
 */
final class JoinedTransaction extends HoldingTransaction implements Member {

    private final ManagedTransaction managed;
    private boolean unconfirmed;

    JoinedTransaction(PublishContext context, ManagedTransaction managed) {
        super(context, managed.connection(), /* listener= */ false);
        this.managed = managed;
    }

    @Override
    public HoldingTransaction transaction() {
        return this;
    }

    @Override
    void accept(List<OutgoingEvent> events) throws SQLException {
        if (managed.writesAtCommit()
                && (!held.isEmpty() || events.stream().anyMatch(event -> event.key() != null || event.ownId()))) {
            // Now, so that the refusal reaches the publisher and names its cause.
            context.outbox().requireHome(owned);
            hold(events);
        } else {
            write(events);
        }
    }

    /** PostgreSQL would answer the commit of a transaction that an error has doomed as if all were well. */
    void requireSound() {
        try {
            lent.rethrowRefusal();
            // Any statement will do.
            context.store().nameOfTransaction(owned);
        } catch (SQLException e) {
            throw PublishErrors.rolledBack(e);
        }
    }

    /** Whether the manager went on to commit, and has not said that it succeeded. */
    boolean isUnconfirmed() {
        return unconfirmed;
    }

    @Override
    public void beforeCommit() {
        try {
            writeHeld();
        } catch (SQLException e) {
            throw PublishErrors.rolledBack(e);
        }
        unconfirmed = true;
    }

    @Override
    public void afterEnd(boolean committed) {
        unconfirmed &= !committed;
        end();
        afterCommit(committed);
        restoreSession();
    }
}
