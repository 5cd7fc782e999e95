package dev.waybill.internal.publish;

import dev.waybill.internal.store.OutgoingEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A listener's transaction, which its lane commits. It keeps all follow-up events back, so a slow listener holds no key. */
public final class ListenerTransaction extends HoldingTransaction {

    ListenerTransaction(PublishContext context, Connection owned) {
        super(context, owned, /* listener= */ true);
    }

    @Override
    void accept(List<OutgoingEvent> events) throws SQLException {
        hold(events);
    }
}
