package dev.waybill.internal.publish;

import dev.waybill.internal.store.OutgoingEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A listener's transaction. It keeps all follow-up events back, so that a slow listener holds no key. */
public final class ListenerTransaction extends HoldingTransaction {

    ListenerTransaction(Publisher publisher, Connection owned) {
        super(publisher, owned);
    }

    @Override
    void accept(List<OutgoingEvent> events) throws SQLException {
        hold(events);
    }

    @Override
    int tally(int more) throws SQLException {
        return publisher.store.tally(owned, more);
    }

    @Override
    int finalTally() throws SQLException {
        return tally(0);
    }
}
