package dev.waybill.internal.inbox;

import dev.waybill.IncomingMessage;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.TenantMark;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A sound message that waits behind its key. It is kept as the event that it will be, read and sealed, so that it can go
 * on without the inbox's settings or keys. To all else it looks like a CloudEvent that was set aside.
 */
public final class Waiting {

    private static final String REASON = "It waits for an earlier message of its key, and goes on by itself once that"
            + " is taken in or discarded.";

    private static final String DROP_STALE = "drop-stale";
    private static final String SENDER_KEY = "sender-key";
    private static final String REVISION = "revision";
    private static final String TENANT = "tenant";
    private static final String TRUSTED = "trusted";

    private Waiting() {}

    static Kept keep(Candidate candidate) {
        OutgoingEvent event = candidate.event();
        Map<String, String> envelope = new LinkedHashMap<>();
        envelope.put(DROP_STALE, Boolean.toString(candidate.dropStale()));
        envelope.put(SENDER_KEY, Long.toString(candidate.senderKey()));
        envelope.put(REVISION, Long.toString(event.revision()));
        envelope.put(TENANT, event.mark().name());
        envelope.put(TRUSTED, Boolean.toString(event.mark().trusted()));
        envelope.put(Keeping.TYPE, event.type());
        envelope.put(Keeping.KEY, Objects.requireNonNull(event.plainKey()));
        envelope.put(Keeping.INDEX, String.join(" ", event.indexEntries()));
        envelope.put(Keeping.NEEDS, Keeping.keyIdsIn(event.payload()));
        envelope.put(Keeping.CONTENT_TYPE, event.contentType());
        put(envelope, Part.ID, event.id());
        put(envelope, Part.SOURCE, event.name().source());
        put(envelope, Part.TYPE, event.type());
        put(envelope, Part.KEY, event.plainKey());
        put(envelope, Part.VERSION, event.senderVersion());
        put(envelope, Part.TIME, event.time());
        Json.readHeaders(event.headers()).forEach((name, value) -> envelope.put(Keeping.HEADER + name, value));
        return new Kept(
                candidate.inbox(), REASON, Json.writeAscii(envelope), event.payload(), event.payload().length, false);
    }

    public static boolean isWaiting(Kept kept) {
        return Json.readHeaders(kept.envelope()).containsKey(REVISION);
    }

    /** Empty for a message that is kept as it came. */
    static Optional<Candidate> restore(Kept kept) {
        Map<String, String> envelope = Json.readHeaders(kept.envelope());
        String revision = envelope.get(REVISION);
        if (revision == null) {
            return Optional.empty();
        }
        IncomingMessage message = Keeping.restore(kept);
        Map<String, String> attributes = message.attributes();
        String time = attributes.get(Part.TIME.attribute);
        String version = attributes.get(Part.VERSION.attribute);
        Keeping.Owner owner = Keeping.owner(kept);
        OutgoingEvent event = new OutgoingEvent(
                        Objects.requireNonNull(attributes.get(Part.ID.attribute)),
                        false,
                        Objects.requireNonNull(attributes.get(Part.SOURCE.attribute)),
                        owner.type(),
                        owner.key(),
                        time == null ? null : Instant.parse(time),
                        Objects.requireNonNull(message.contentType()),
                        Json.writeHeaders(message.headers()),
                        kept.body(),
                        null,
                        null,
                        true,
                        version == null ? null : Long.valueOf(version),
                        Long.parseLong(revision),
                        owner.indexEntries())
                .marked(new TenantMark(
                        Objects.requireNonNull(envelope.get(TENANT)), Boolean.parseBoolean(envelope.get(TRUSTED))));
        return Optional.of(new Candidate(
                kept.inbox(),
                Boolean.parseBoolean(envelope.get(DROP_STALE)),
                Long.parseLong(Objects.requireNonNull(envelope.get(SENDER_KEY))),
                // That is not kept, and this is the careful guess.
                true,
                event));
    }

    /** The event with another payload and no index entries. Empty for a message that is kept as it came. */
    public static Optional<Kept> withPayload(Kept kept, Function<OutgoingEvent, byte[]> change) {
        return restore(kept).map(candidate -> {
            OutgoingEvent event = candidate.event();
            return keep(candidate.with(event.sealed(change.apply(event), event.revision(), List.of())));
        });
    }

    private static void put(Map<String, String> envelope, Part part, @Nullable Object value) {
        if (value != null) {
            envelope.put(Keeping.ATTRIBUTE + part.attribute, value.toString());
        }
    }
}
