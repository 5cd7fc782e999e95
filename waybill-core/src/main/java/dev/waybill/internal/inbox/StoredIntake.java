package dev.waybill.internal.inbox;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.internal.store.OutgoingEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One inbox's intake. It reads the messages before it borrows a connection. */
final class StoredIntake implements Intake {

    private static final Logger log = LoggerFactory.getLogger(StoredIntake.class);

    /** A message with its event, or with the reason that it has none. */
    private record Read(IncomingMessage message, @Nullable OutgoingEvent event, String reason) {

        /** Its claim may have been pruned, so it cannot be told from a new one. */
        Read unlessBefore(Instant oldest) {
            Instant time = event == null ? null : event.time();
            return time == null || !time.isBefore(oldest)
                    ? this
                    : new Read(
                            message,
                            null,
                            "Its time, " + time + ", is older than the claim window, so it may be a repeat that is no"
                                    + " longer recognised. Take it in if it was never applied, and else discard it.");
        }
    }

    private final Inboxes inboxes;
    private final InboxSettings inbox;
    private final Connections connections;

    StoredIntake(Inboxes inboxes, InboxSettings inbox, Connections connections) {
        this.connections = connections;
        this.inboxes = inboxes;
        this.inbox = inbox;
    }

    @Override
    public List<Outcome> accept(List<IncomingMessage> messages) {
        List<Read> read = required("list of messages", messages).stream()
                .map(message -> read(required("message", message)))
                .toList();
        if (read.isEmpty()) {
            return List.of();
        }
        List<Outcome> outcomes = inboxes.inTransaction(
                connections,
                (connection, oldest) -> store(
                        connection,
                        read.stream().map(each -> each.unlessBefore(oldest)).toList()));
        long aside = outcomes.stream().filter(Outcome.SET_ASIDE::equals).count();
        if (aside > 0) {
            // Reasons can quote what a sender wrote, and stay in the database.
            log.warn("Inbox {}: {} set aside for a person. Operations.setAside says why.", inbox.name(), aside);
        }
        return outcomes;
    }

    private Read read(IncomingMessage message) {
        try {
            return new Read(message, Reading.of(inbox, message, inboxes.maxPayloadBytes), "");
        } catch (IllegalArgumentException e) {
            return new Read(message, null, Objects.requireNonNullElse(e.getMessage(), "It cannot be read."));
        } catch (RuntimeException | StackOverflowError e) {
            // Thrown on, it would have the message delivered again for ever.
            return new Read(message, null, "It cannot be read: " + ErrorText.brief(e));
        }
    }

    private List<Outcome> store(Connection connection, List<Read> messages) throws SQLException {
        List<OutgoingEvent> events = new ArrayList<>();
        for (Read each : messages) {
            if (each.event() != null) {
                events.add(each.event());
            } else {
                Kept kept = Keeping.keep(inbox.name(), each.message(), each.reason(), inboxes.maxPayloadBytes);
                inboxes.store.inboxes().setAside(connection, kept);
            }
        }
        Iterator<Outcome> admitted =
                new Admission(inboxes.store, inbox, connection).admit(events).iterator();
        List<Outcome> outcomes = new ArrayList<>();
        messages.forEach(each -> outcomes.add(each.event() == null ? Outcome.SET_ASIDE : admitted.next()));
        return List.copyOf(outcomes);
    }
}
