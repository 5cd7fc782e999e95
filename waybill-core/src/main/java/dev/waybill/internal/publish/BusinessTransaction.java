package dev.waybill.internal.publish;

import dev.waybill.WaybillException;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Appended;
import dev.waybill.internal.store.PublishStore.Reached;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The transaction of {@code inTransaction}. An event is written before the transaction's next statement. If that is the
 * commit, the two go together, which saves a round trip and locks the key for no longer than the commit takes.
 */
final class BusinessTransaction extends LentTransaction {

    private @Nullable OutgoingEvent unwritten;
    private @Nullable Long ticket;

    BusinessTransaction(Publisher publisher, Connection owned) {
        super(publisher, owned);
    }

    @Override
    void accept(List<OutgoingEvent> events) throws SQLException {
        beforeUse();
        if (events.size() == 1 && lent.isPlain() && publisher.outbox.canCommitWith(owned, events.get(0))) {
            unwritten = events.get(0);
        } else {
            acceptNow(events);
        }
    }

    @Override
    Appended acceptNow(List<OutgoingEvent> events) throws SQLException {
        beforeUse();
        Appended appended = publisher.append(owned, events);
        ticket = appended.ticket();
        return appended;
    }

    /** The caller was told that the event is published, so nothing may commit without it. */
    @Override
    public void beforeUse() throws SQLException {
        try {
            writeUnwritten();
        } catch (SQLException e) {
            lent.doom(e);
            throw e;
        } catch (RuntimeException e) {
            lent.doom(new SQLException(e.getMessage(), e));
            throw e;
        }
    }

    void commit() {
        boolean published = ticket != null || unwritten != null;
        // Whether a COMMIT may have reached the server.
        boolean sent = false;
        try {
            lent.rethrowRefusal();
            if (owned.isClosed()) {
                throw new SQLException("The connection was lost before the commit.", "08003");
            }
            sent = unwritten != null;
            Reached reached = unwritten == null ? Reached.WRITTEN : publisher.outbox.commitWith(owned, unwritten);
            if (reached == Reached.NOTHING) {
                sent = false;
                writeUnwritten();
            }
            if (reached != Reached.COMMITTED) {
                sent = true;
                publisher.store.commit(owned);
            }
        } catch (SQLException e) {
            boolean undone = !sent || publisher.store.isRefusal(e) || publisher.store.isAborted(owned);
            throw undone ? Publisher.rolledBack(e) : inDoubt(e);
        } catch (RuntimeException e) {
            throw sent ? inDoubt(e) : e;
        }
        if (published) {
            publisher.signals.committed();
        }
    }

    private void writeUnwritten() throws SQLException {
        OutgoingEvent event = unwritten;
        if (event != null && !lent.isRevoked()) {
            unwritten = null;
            ticket = publisher.append(owned, List.of(event)).ticket();
        }
    }

    private WaybillException inDoubt(Exception error) {
        if (ticket != null) {
            // The server may still be committing.
            publisher.signals.watch(ticket);
        }
        if (unwritten != null) {
            publisher.signals.committed();
        }
        return Publisher.inDoubt(error);
    }
}
