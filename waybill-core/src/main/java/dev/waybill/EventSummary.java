package dev.waybill;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event in a listing. {@link Operations#event} has its payload. */
public interface EventSummary {

    /** Its place in the log, or 0 if it has none yet. */
    long position();

    /** It is empty in the trace of a message that was set aside without one. */
    String id();

    String source();

    String type();

    @Nullable
    String key();

    /** Whose event it is, or null. Unlike {@link Event#tenant}, it may be one that only a message's sender has named. */
    default @Nullable String tenant() {
        return null;
    }

    /** Whether it has a tenant that its listeners run in, and not only one that its inbox did not trust. */
    default boolean tenantTrusted() {
        return tenant() != null;
    }

    /** It is 0 without a key, and while the event is scheduled. */
    long version();

    Instant time();
}
