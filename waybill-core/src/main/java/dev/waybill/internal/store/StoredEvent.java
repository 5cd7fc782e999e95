package dev.waybill.internal.store;

import dev.waybill.EventName;
import dev.waybill.internal.check.Text;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A row of the log. Its source and key end with their {@link TenantMark}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy of each payload would be waste.
public record StoredEvent(
        long position,
        String id,
        String source,
        String type,
        @Nullable String key,
        long version,
        Instant time,
        String contentType,
        @Nullable String headers,
        byte[] payload,
        boolean incoming,
        @Nullable Long senderVersion) {

    /** For one of several listeners, which may write to the bytes that it is given. */
    public StoredEvent withOwnPayload() {
        return new StoredEvent(
                position,
                id,
                source,
                type,
                key,
                version,
                time,
                contentType,
                headers,
                payload.clone(),
                incoming,
                senderVersion);
    }

    /** As if it had been published for the tenant. Its claims are still under the source that it is stored with. */
    public StoredEvent markedAs(TenantMark tenant) {
        return new StoredEvent(
                position,
                id,
                source + tenant.suffix(),
                type,
                key == null ? null : key + tenant.suffix(),
                version,
                time,
                contentType,
                headers,
                payload,
                incoming,
                senderVersion);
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

    /** Fit for a log line: it leaves out the payload and headers. */
    @Override
    public String toString() {
        return type + " event " + Text.quote(id);
    }
}
