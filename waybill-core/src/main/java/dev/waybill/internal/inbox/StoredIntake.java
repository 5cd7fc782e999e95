package dev.waybill.internal.inbox;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.WaybillException;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.sealing.NoKeys;
import dev.waybill.internal.store.OutgoingEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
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
            log.warn("Inbox {}: {} set aside for a person. Operations.setAside says why.", inbox.name(), aside);
        }
        return outcomes;
    }

    private List<Outcome> readAndStore(List<IncomingMessage> messages) {
        List<Arrival> arrivals = messages.stream()
                .map(message -> Arrival.of(inbox, message, context.maxPayloadBytes(), context.entrance()))
                .toList();
        return inboxes.inTransaction(
                connections,
                (connection, oldest) -> store(
                        connection,
                        arrivals.stream().map(each -> each.unlessBefore(oldest)).toList()));
    }

    private List<Outcome> store(Connection connection, List<Arrival> arrivals) throws SQLException {
        if (arrivals.stream().anyMatch(arrival -> arrival.reason() != null)) {
            context.protection().types.reload(connection);
        }
        List<OutgoingEvent> events = new ArrayList<>();
        for (Arrival each : arrivals) {
            if (each.reason() == null) {
                events.add(Objects.requireNonNull(each.event()));
            } else {
                context.store().inboxes().setAside(connection, Keeping.keep(inbox, each, context));
            }
        }
        Iterator<Outcome> admitted = new Admission(context.store(), context.outbox(), inbox, connection)
                .admit(events)
                .iterator();
        List<Outcome> outcomes = new ArrayList<>();
        arrivals.forEach(each -> outcomes.add(each.reason() == null ? admitted.next() : Outcome.SET_ASIDE));
        return List.copyOf(outcomes);
    }
}
