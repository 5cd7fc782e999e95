package dev.waybill.internal.publish;

import dev.waybill.WaybillException;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.store.PublishStore.Reached;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The transaction of {@code inTransaction}. An event is written before the transaction's next statement. If that is the
 * commit, the two go together, which saves a round trip and locks the key for no longer than the commit takes.
 */
final class BusinessTransaction extends HoldingTransaction {

    /** It needs no tally, since no statement, and so no savepoint, can come between it and its write. */
    private @Nullable OutgoingEvent last;

    BusinessTransaction(PublishContext context, Connection owned) {
        super(context, owned, /* listener= */ false);
    }

    @Override
    void accept(List<OutgoingEvent> events) throws SQLException {
        if (events.size() == 1 && lent.isPlain() && context.outbox().canCommitWith(owned, events.get(0))) {
            last = events.get(0);
        } else {
            write(events);
        }
    }

    /** The caller was told that the event is published, so nothing may commit without it. */
    @Override
    public void beforeUse() throws SQLException {
        try {
            writeLast();
        } catch (SQLException e) {
            lent.doom(e);
            throw e;
        } catch (RuntimeException e) {
            lent.doom(new SQLException(e.getMessage(), e));
            throw e;
        }
    }

    void commit() {
        PublishStore store = context.store();
        // Whether a COMMIT may have reached the server.
        boolean sent = false;
        try {
            writeHeld();
            if (owned.isClosed()) {
                throw new SQLException("The connection was lost before the commit.", "08003");
            }
            sent = last != null;
            Reached reached = last == null ? Reached.WRITTEN : context.outbox().commitWith(owned, last);
            if (reached == Reached.NOTHING) {
                sent = false;
                writeLast();
            }
            if (reached != Reached.COMMITTED) {
                sent = true;
                store.commit(owned);
            }
        } catch (SQLException e) {
            boolean undone = !sent || store.isRefusal(e) || store.isAborted(owned);
            throw undone ? PublishErrors.rolledBack(e) : inDoubt(e);
        } catch (RuntimeException e) {
            throw sent ? inDoubt(e) : e;
        }
        if (last == null) {
            afterCommit(true);
        } else {
            context.signals().committed();
        }
    }

    private void writeLast() throws SQLException {
        OutgoingEvent event = last;
        if (event != null && !lent.isRevoked()) {
            last = null;
            write(List.of(event));
        }
    }

    private WaybillException inDoubt(Exception error) {
        afterCommit(false);
        if (last != null) {
            // An event that went with the commit has no ticket to watch.
            context.signals().committed();
        }
        return PublishErrors.inDoubt(error);
    }
}
