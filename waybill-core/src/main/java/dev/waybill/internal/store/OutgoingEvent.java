package dev.waybill.internal.store;

import dev.waybill.EventName;
import dev.waybill.internal.check.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event that has passed every check and is ready to be written.
 *
 * @param ownId whether the publisher chose the id, so that a repeat must be recognised
 * @param time null for the database's clock
 * @param headers a JSON object, or null for none
 * @param incoming whether it came in through an inbox, in which case it is not scheduled
 * @param revision the latest entry of the sealed types that it was sealed by
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy of each payload would be waste.
public record OutgoingEvent(
        String id,
        boolean ownId,
        String source,
        String type,
        @Nullable String key,
        @Nullable Instant time,
        String contentType,
        @Nullable String headers,
        byte[] payload,
        @Nullable Instant dueAt,
        @Nullable Duration delay,
        boolean incoming,
        @Nullable Long senderVersion,
        long revision,
        List<String> indexEntries) {

    public static long oldestRevision(List<OutgoingEvent> events) {
        return events.stream().mapToLong(OutgoingEvent::revision).min().orElse(Long.MAX_VALUE);
    }

    public static List<String> ids(List<OutgoingEvent> events) {
        return events.stream().map(OutgoingEvent::id).toList();
    }

    public OutgoingEvent sealed(byte[] sealedPayload, long byRevision, List<String> entries) {
        return new OutgoingEvent(
                id,
                ownId,
                source,
                type,
                key,
                time,
                contentType,
                headers,
                sealedPayload,
                dueAt,
                delay,
                incoming,
                senderVersion,
                byRevision,
                entries);
    }

    /** Gives it a tenant, or none. Until then its source and key are as their publisher gave them. */
    public OutgoingEvent marked(TenantMark mark) {
        return new OutgoingEvent(
                id,
                ownId,
                mark.on("source", source),
                type,
                key == null ? null : mark.on("key", key),
                time,
                contentType,
                headers,
                payload,
                dueAt,
                delay,
                incoming,
                senderVersion,
                revision,
                indexEntries);
    }

    public TenantMark mark() {
        return TenantMark.in(source);
    }

    public @Nullable String plainKey() {
        return TenantMark.plainKey(source, key);
    }

    /** What its envelopes are bound to. It has the source as its publisher gave it. */
    public EventName name() {
        return new EventName(TenantMark.plainSource(source), id, type);
    }

    /** What each database's routine for one event takes, and then the revision. */
    public @Nullable Object[] appendArguments(long byRevision) {
        return new @Nullable Object[] {id, ownId, source, type, key, time, contentType, headers, payload, byRevision};
    }

    public byte[] fingerprint() {
        return Fingerprint.of(type, key);
    }

    /** It does not name the keys, which may be personal. */
    public IllegalArgumentException idIsReused() {
        return new IllegalArgumentException(
                "The id " + Text.quote(id) + " was used for an event of another type or key," + " so this " + type
                        + " event is no repeat of it. Give it an id of its own.");
    }

    public boolean isScheduled() {
        return dueAt != null || delay != null;
    }
}
