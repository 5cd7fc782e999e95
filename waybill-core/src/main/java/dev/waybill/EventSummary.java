package dev.waybill;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event in a listing. {@link Operations#event} has its payload. */
public interface EventSummary {

    /** Its place in the log, or 0 if it has none yet. */
    long position();

    String id();

    String source();

    String type();

    @Nullable
    String key();

    /** Whose event it is, or null. */
    default @Nullable String tenant() {
        return null;
    }

    /** It is 0 without a key, and while the event is scheduled. */
    long version();

    Instant time();
}
