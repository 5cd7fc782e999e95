package dev.waybill.internal.operations;

import static dev.waybill.internal.check.Arguments.between;

import dev.waybill.IncomingMessage;
import dev.waybill.SetAside;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.inbox.Keeping;
import dev.waybill.internal.store.InboxStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Listing and discarding messages that were set aside. */
final class SetAsideWork {

    private final Desk desk;
    private final InboxStore store;

    SetAsideWork(Desk desk) {
        this.desk = desk;
        this.store = desk.store().inboxes();
    }

    List<SetAside> list(@Nullable String inbox, long after, int limit) {
        between("limit", limit, 1, 1000);
        return desk.read(connection -> store.list(connection, inbox, after, limit));
    }

    Optional<IncomingMessage> message(long id) {
        return desk.read(connection -> store.find(connection, id)).map(Keeping::restore);
    }

    boolean discard(long id, String reason) {
        if (Names.freeText("reason", reason).isBlank()) {
            throw new IllegalArgumentException("The reason is blank. Say why, for whoever misses this message later.");
        }
        return desk.connect(connection -> store.inTransaction(connection, oldest -> {
            Optional<String> inbox = store.remove(connection, id);
            if (inbox.isPresent()) {
                store.recordAction(connection, desk.actor(), "discard", inbox.get(), "message " + id, reason);
            }
            return inbox.isPresent();
        }));
    }
}
