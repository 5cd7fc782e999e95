package dev.waybill.internal.publish;

import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.tenancy.HomeCheck;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.OptionalLong;

/** Cancels and moves the events that wait for their time. It takes sources as they are stored. */
record Schedule(PublishStore store, CommitSignals signals, HomeCheck home) {

    boolean cancel(Connection connection, String source, String id) {
        Names.identifier("event id", id);
        try {
            PublishErrors.requireTransaction(connection, "cancel", "the cancellation");
            home.require(connection, "cancel");
            return store.cancel(connection, source, id);
        } catch (SQLException e) {
            throw PublishErrors.couldNot("cancel", e);
        }
    }

    boolean reschedule(Connection connection, String source, String id, Instant due) {
        Names.identifier("event id", id);
        Arguments.time("due time", due);
        try {
            PublishErrors.requireTransaction(connection, "reschedule", "the new time");
            home.require(connection, "reschedule");
            OptionalLong ticket = store.reschedule(connection, source, id, due);
            // The new time may come before the one that the timers are set for.
            ticket.ifPresent(signals::watch);
            return ticket.isPresent();
        } catch (SQLException e) {
            throw PublishErrors.couldNot("reschedule", e);
        }
    }
}
