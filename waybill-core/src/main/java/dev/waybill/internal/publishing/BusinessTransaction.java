package dev.waybill.internal.publishing;

import dev.waybill.WaybillException;
import dev.waybill.internal.store.OutgoingEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The transaction of {@code inTransaction}. It writes events at once. */
final class BusinessTransaction extends LentTransaction {

    private @Nullable Long ticket;

    BusinessTransaction(Publisher publisher, Connection owned) {
        super(publisher, owned);
    }

    @Override
    void accept(List<OutgoingEvent> events) throws SQLException {
        ticket = publisher.append(owned, events);
    }

    void commit() {
        try {
            lent.rethrowRefusal();
            publisher.store.commit(owned);
        } catch (SQLException e) {
            if (ticket != null) {
                // The server may still be committing.
                publisher.signals.watch(ticket);
            }
            if (!String.valueOf(e.getSQLState()).matches("08...|57P0.")) {
                throw Publisher.rolledBack(e);
            }
            throw new WaybillException(
                    "The connection was lost during the commit. The work and its events are both there or both gone;"
                            + " check before you repeat it: " + e.getMessage(),
                    e);
        }
        if (ticket != null) {
            publisher.signals.committed();
        }
    }
}
