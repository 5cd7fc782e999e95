package dev.waybill.internal.sealing;

import dev.waybill.EventName;
import dev.waybill.SealException;
import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.subjects.Keys;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;

/** Changes to an incoming event that is sealed already, and is not in the outbox yet. */
public record Resealing(Protection protection, PublishPipeline publishPipeline) {

    /** Learns what other nodes have marked, in the open transaction. */
    public void reload(Connection connection) throws SQLException {
        protection.types.reload(connection);
    }

    /** Seals what has been marked since it was read. */
    public OutgoingEvent upToDate(Connection connection, OutgoingEvent event) {
        return event.revision() < protection.types.view().revision()
                ? publishPipeline.sealAgain(event, () -> connection)
                : event;
    }

    /**
     * An envelope opens only under its event's id, so each is sealed anew.
     *
     * @throws SealException if one does not open
     */
    public OutgoingEvent withId(Connection connection, OutgoingEvent event, String id) {
        Finding envelopes = SealedValues.find(event.payload());
        if (envelopes.pastLimit()) {
            throw new SealException(Finding.PAST_LIMIT);
        }
        Keys keys = protection.keys(() -> connection);
        Opener opener = new Opener(keys, event.name());
        EventName renamed = new EventName(event.name().source(), id, event.type());
        byte[] payload = SealedValues.seal(renamed, event.payload(), envelopes.values(), (value, json, context) -> {
            String envelope = SealedValues.envelopeAt(event.payload(), value).orElseThrow();
            byte[] opened = opener.open(envelope, value.pointer());
            return opened == null
                    ? SealedValues.ERASED
                    : Objects.requireNonNull(keys).sealLike(envelope, opened, context);
        });
        return new OutgoingEvent(
                id,
                event.ownId(),
                event.source(),
                event.type(),
                event.key(),
                event.time(),
                event.contentType(),
                event.headers(),
                payload,
                event.dueAt(),
                event.delay(),
                event.incoming(),
                event.senderVersion(),
                event.revision(),
                event.indexEntries());
    }
}
