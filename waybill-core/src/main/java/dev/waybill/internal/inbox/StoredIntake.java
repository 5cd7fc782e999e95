package dev.waybill.internal.inbox;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.WaybillException;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.sealing.NoKeys;
import dev.waybill.internal.store.IntakeStore.Start;
import dev.waybill.internal.store.QueueStore.QueueKey;
import dev.waybill.internal.subjects.Keys;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One inbox's intake. It reads the messages before it borrows a connection. */
final class StoredIntake implements Intake {

    private static final Logger log = LoggerFactory.getLogger(StoredIntake.class);

    private final Inboxes inboxes;
    private final Inboxes.Context context;
    private final InboxSettings inbox;
    private final Connections connections;

    StoredIntake(Inboxes inboxes, InboxSettings inbox, Connections connections) {
        this.connections = connections;
        this.inboxes = inboxes;
        this.context = inboxes.context;
        this.inbox = inbox;
    }

    @Override
    public List<Outcome> accept(List<IncomingMessage> messages) {
        required("list of messages", messages).forEach(message -> required("message", message));
        if (messages.isEmpty()) {
            return List.of();
        }
        List<Outcome> outcomes;
        try {
            outcomes = readAndStore(messages);
        } catch (NoKeys | IllegalArgumentException e) {
            // The second comes of marks that another node has only just made, and the next offer knows them.
            throw new WaybillException("Could not seal the messages, so offer them again. " + e.getMessage(), e);
        }
        outcomes.stream()
                .filter(Outcome.DUPLICATE::equals)
                .forEach(repeat -> context.observers().duplicate(inbox.name()));
        long aside = outcomes.stream().filter(Outcome.SET_ASIDE::equals).count();
        if (aside > 0) {
            // Reasons can quote what a sender wrote, and stay in the database.
            log.warn(
                    "Inbox {}: {} set aside, for a person or behind their keys. Operations.setAside says why.",
                    inbox.name(),
                    aside);
        }
        return outcomes;
    }

    private List<Outcome> readAndStore(List<IncomingMessage> messages) {
        List<Arrival> arrivals = messages.stream()
                .map(message -> Arrival.of(
                        inbox, message, context.maxPayloadBytes(), context.publishPipeline(), Keys.Held.NOTHING))
                .toList();
        List<Admission.Offer> offers =
                arrivals.stream().map(each -> Admission.Offer.of(inbox, each)).toList();
        Admission.Result result = inboxes.inTransaction(
                connections,
                offers.size(),
                (connection, start, partSize) -> admit(connection, start, offers, partSize));
        try {
            inboxes.release(connections, result.loosened());
        } catch (WaybillException e) {
            // The offered messages are committed, and may be acknowledged.
            log.warn("Inbox {}: {}", inbox.name(), e.getMessage());
        }
        return result.outcomes();
    }

    /** Each part is admitted as if it had come after the one before it. */
    private Admission.Result admit(Connection connection, Start start, List<Admission.Offer> offers, int partSize)
            throws SQLException {
        List<Outcome> outcomes = new ArrayList<>();
        Set<QueueKey> loosened = new HashSet<>();
        boolean anySetAside = start.anySetAside();
        for (int from = 0; from < offers.size(); from += partSize) {
            Start now = new Start(start.now(), start.oldest(), anySetAside);
            Admission.Result part = new Admission(context, inbox, connection, now)
                    .admit(offers.subList(from, Math.min(offers.size(), from + partSize)));
            outcomes.addAll(part.outcomes());
            loosened.addAll(part.loosened());
            anySetAside |= part.outcomes().contains(Outcome.SET_ASIDE);
        }
        return new Admission.Result(List.copyOf(outcomes), loosened);
    }
}
