package dev.waybill.internal.operations;

import static dev.waybill.internal.check.Arguments.between;

import dev.waybill.IncomingMessage;
import dev.waybill.SealException;
import dev.waybill.SetAside;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.inbox.Inboxes;
import dev.waybill.internal.inbox.Keeping;
import dev.waybill.internal.inbox.Release;
import dev.waybill.internal.sealing.SealedBody;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.QueueStore.Entry;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.spi.Sealer;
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
        return kept(id).map(Keeping::restore);
    }

    Optional<IncomingMessage> opened(long id, Sealer keyring) {
        return kept(id).map(kept -> {
            IncomingMessage stored = Keeping.restore(kept);
            if (!Keeping.owner(kept).sealedWhole()) {
                return stored;
            }
            String envelope = SealedValues.envelopeAt(kept.body(), new PayloadValue("", 0, kept.body().length))
                    .orElseThrow(() -> new SealException("Its sealed body was damaged."));
            byte[] body = keyring.open(envelope, SealedValues.context(SealedBody.name(kept.inbox()), ""));
            IncomingMessage opened =
                    IncomingMessage.of(stored.attributes(), stored.headers(), stored.contentType(), body);
            String problem = stored.problem();
            return problem == null ? opened : opened.withProblem(problem);
        });
    }

    Optional<String> whyNotTakeIn(long id) {
        SetAside message = list(null, id - 1, 1).stream()
                .filter(found -> found.id() == id)
                .findFirst()
                .orElse(null);
        if (message == null) {
            return Optional.of("It is no longer set aside.");
        }
        if (message.cut()) {
            return Optional.of("It was too large to keep whole. Have it sent again, and discard this part.");
        }
        if (message.behind() != 0) {
            return Optional.of("It waits behind message " + message.behind() + ". Take that in or discard it first.");
        }
        return inboxes != null && inboxes.has(message.inbox())
                ? Optional.empty()
                : Optional.of("Only an application that has the inbox " + Text.quote(message.inbox())
                        + " knows how to read it. Take it in there, or run: waybill set-aside take-in " + id);
    }

    boolean isTheirs(long id) {
        return desk.whose().isAll()
                || desk.read(connection -> desk.store().queues().find(connection, id))
                        .filter(this::isTheirs)
                        .isPresent();
    }

    boolean discard(long id, String reason) {
        Names.reason(reason);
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
                                        describe(entry.get()),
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

    private Optional<InboxStore.Kept> kept(long id) {
        return isTheirs(id) ? desk.read(connection -> store.find(connection, id)) : Optional.empty();
    }

    /** Without its key, which may name a person, because the record is never pruned. */
    private static String describe(Entry entry) {
        QueueStore.Label label = entry.label();
        TenantMark tenant = TenantMark.in(label.source());
        return "message " + entry.id()
                + (label.eventId() == null ? "" : ", with the id " + Text.quote(label.eventId()))
                + (label.type() == null ? "" : ", of the type " + label.type())
                + ", from " + Text.quote(tenant.off(label.source()))
                + (tenant.isNone() ? "" : ", for the tenant " + Text.quote(tenant.name()))
                + ", set aside because: " + entry.reason();
    }
}
