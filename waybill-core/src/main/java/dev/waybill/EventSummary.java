package dev.waybill;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event in a listing. {@link Operations#event} has its payload.
 *
 * @param position its place in the log, or 0 if it has none yet
 * @param version 0 without a key, and while it is scheduled
 */
public record EventSummary(
        long position,
        String id,
        String source,
        String type,
        @Nullable String key,
        long version,
        Instant time) {}
