package dev.waybill.internal.store;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event that has passed every check and is ready to be written.
 *
 * @param ownId whether the publisher chose the id, so that a repeat must be recognised
 * @param time null for the database's clock
 * @param headers a JSON object, or null for none
 * @param incoming whether it came in through an inbox, in which case it is not scheduled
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
        @Nullable Long senderVersion) {

    public boolean isScheduled() {
        return dueAt != null || delay != null;
    }
}
