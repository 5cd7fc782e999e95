package dev.waybill.internal.publishing;

import dev.waybill.CommitInDoubtException;
import dev.waybill.WaybillException;
import dev.waybill.internal.store.OutgoingEvent;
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
            ticket = publisher.append(owned, events);
        }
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
        try {
            lent.rethrowRefusal();
            Reached reached = unwritten == null ? Reached.WRITTEN : publisher.outbox.commitWith(owned, unwritten);
            if (reached == Reached.NOTHING) {
                writeUnwritten();
            }
            if (reached != Reached.COMMITTED) {
                publisher.store.commit(owned);
            }
        } catch (SQLException e) {
            throw failed(e);
        }
        if (published) {
            publisher.signals.committed();
        }
    }

    private void writeUnwritten() throws SQLException {
        OutgoingEvent event = unwritten;
        if (event != null && !lent.isRevoked()) {
            unwritten = null;
            ticket = publisher.append(owned, List.of(event));
        }
    }

    private WaybillException failed(SQLException error) {
        if (ticket != null) {
            // The server may still be committing.
            publisher.signals.watch(ticket);
        }
        if (!String.valueOf(error.getSQLState()).matches("08...|57P0.")) {
            return Publisher.rolledBack(error);
        }
        if (unwritten != null) {
            publisher.signals.committed();
        }
        return new CommitInDoubtException(
                "The connection was lost during the commit. The work and its events are both there or both gone;"
                        + " check before you repeat it: " + error.getMessage(),
                error);
    }
}
