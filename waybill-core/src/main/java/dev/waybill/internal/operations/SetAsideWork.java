package dev.waybill.internal.operations;

import static dev.waybill.internal.check.Arguments.between;

import dev.waybill.IncomingMessage;
import dev.waybill.SetAside;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.inbox.Inboxes;
import dev.waybill.internal.inbox.Keeping;
import dev.waybill.internal.inbox.Release;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.QueueStore.Entry;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Listing and discarding messages that were set aside. */
final class SetAsideWork {

    private final Desk desk;
    private final InboxStore store;
    private final @Nullable Inboxes inboxes;

    SetAsideWork(Desk desk, @Nullable Inboxes inboxes) {
        this.inboxes = inboxes;
        this.desk = desk;
        this.store = desk.store().inboxes();
    }

    List<SetAside> list(@Nullable String inbox, long after, int limit) {
        between("limit", limit, 1, 1000);
        return desk.read(connection -> store.list(connection, desk.whose(), inbox, after, limit));
    }

    Optional<IncomingMessage> message(long id) {
        return isTheirs(id)
                ? desk.read(connection -> store.find(connection, id)).map(Keeping::restore)
                : Optional.empty();
    }

    boolean isTheirs(long id) {
        return desk.whose().isAll()
                || desk.read(connection -> desk.store().queues().find(connection, id))
                        .filter(this::isTheirs)
                        .isPresent();
    }

    boolean discard(long id, String reason) {
        if (Names.freeText("reason", reason).isBlank()) {
            throw new IllegalArgumentException("The reason is blank. Say why, for whoever misses this message later.");
        }
        Optional<Entry> discarded =
                desk.connect(connection -> desk.store().intake().inTransaction(connection, start -> {
                    Optional<Entry> entry =
                            desk.store().queues().lock(connection, id).filter(this::isTheirs);
                    if (entry.isPresent()) {
                        store.remove(connection, List.of(id));
                        desk.store()
                                .actions()
                                .add(
                                        connection,
                                        desk.actor(),
                                        "discard",
                                        entry.get().label().inbox(),
                                        "message " + id,
                                        reason);
                    }
                    return entry;
                }));
        discarded
                .filter(entry -> entry.place() != QueueStore.NO_PLACE)
                .map(entry -> entry.label().queue())
                .ifPresent(this::release);
        return discarded.isPresent();
    }

    private void release(QueueStore.QueueKey queue) {
        if (inboxes != null) {
            inboxes.release(desk.connections(), List.of(queue));
            return;
        }
        try {
            new Release(desk.store(), null).run(desk.connections(), List.of(queue));
        } finally {
            desk.workChanged().run();
        }
    }

    private boolean isTheirs(Entry entry) {
        return desk.whose().admits(entry.label().source());
    }
}
