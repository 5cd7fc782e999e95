package dev.waybill.internal.sealing;

import dev.waybill.EventName;
import dev.waybill.SealException;
import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.store.OutgoingEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Changes to an incoming event that is sealed already, and is not in the outbox yet. */
public record Resealing(Protection protection, PublishPipeline publishPipeline) {

    /** Learns what other nodes have marked, in the open transaction. */
    public void reload(Connection connection) throws SQLException {
        protection.types.reload(connection);
    }

    /** Seals what has been marked since it was read. */
    public OutgoingEvent upToDate(OutgoingEvent event) {
        return event.revision() < protection.types.view().revision() ? publishPipeline.sealAgain(event) : event;
    }

    /**
     * An envelope opens only under its event's id, so each is sealed anew.
     *
     * @throws SealException if one does not open
     */
    public OutgoingEvent withId(OutgoingEvent event, String id) {
        Finding envelopes = SealedValues.find(event.payload());
        if (envelopes.pastLimit()) {
            throw new SealException(Finding.PAST_LIMIT);
        }
        Opener opener = new Opener(protection.sealer, event.name());
        EventName renamed = new EventName(event.name().source(), id, event.type());
        byte[] payload = PayloadValue.replace(event.payload(), envelopes.values(), value -> {
            byte[] sealed = value.in(event.payload());
            byte[] json = opener.open(sealed, whole(value, sealed), opened -> {}, (shut, keyId, why) -> {
                throw why;
            });
            return SealedValues.seal(renamed, json, whole(value, json), Objects.requireNonNull(protection.sealer));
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

    private static List<PayloadValue> whole(PayloadValue place, byte[] json) {
        return List.of(new PayloadValue(place.pointer(), 0, json.length));
    }
}
