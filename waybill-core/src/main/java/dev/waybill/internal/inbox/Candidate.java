package dev.waybill.internal.inbox;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.store.Fingerprint;
import dev.waybill.internal.store.IntakeStore.Identity;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.QueueStore.Label;
import dev.waybill.internal.store.TenantMark;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An event that was read from a message, with all that is needed to admit it. That takes no inbox's settings, so a tool
 * without a node can admit one that has waited.
 *
 * @param senderKey a hash of the message's own key attribute, which stays the same if the inbox's fields are changed
 * @param timedByBroker whether its time may be a broker's, which is not the same for each copy or each reading
 */
record Candidate(String inbox, boolean dropStale, long senderKey, boolean timedByBroker, OutgoingEvent event) {

    /** For a producer that sends a record again, or whose clock is ahead. */
    private static final Duration BROKER_TIME_SPREAD = Duration.ofMinutes(5);

    static Candidate of(InboxSettings inbox, IncomingMessage message, OutgoingEvent event) {
        String key = inbox.fields().containsKey(Part.KEY)
                ? Reading.partOf(new InboxSettings(inbox.name(), null, false, Map.of()), message, Part.KEY)
                : event.plainKey();
        // Never 0, which stands for every key.
        long senderKey = ByteBuffer.wrap(Fingerprint.of("", key)).getLong() | 1;
        boolean timedByBroker =
                String.valueOf(event.time()).equals(message.attributes().get(IncomingMessage.BROKER_TIME));
        return new Candidate(inbox.name(), inbox.dropStale(), senderKey, timedByBroker, event);
    }

    Candidate with(OutgoingEvent other) {
        return new Candidate(inbox, dropStale, senderKey, timedByBroker, other);
    }

    /** The latest time that a repeat of it can have. */
    @Nullable
    Instant latestTime() {
        Instant time = event.time();
        return time != null && timedByBroker ? time.plus(BROKER_TIME_SPREAD) : time;
    }

    Identity identity() {
        return new Identity(label().source(), event.id());
    }

    /** Its tenant counts as untrusted there, so that a repeat is still known after the inbox has been told to trust it. */
    Label label() {
        TenantMark mark = event.mark().untrusted();
        String key = event.plainKey();
        return new Label(
                inbox,
                mark.on("source", event.name().source()),
                event.id(),
                event.type(),
                key == null ? null : mark.on("key", key),
                event.senderVersion(),
                event.time());
    }
}
