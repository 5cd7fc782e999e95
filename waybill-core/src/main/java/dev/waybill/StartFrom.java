package dev.waybill;

import static dev.waybill.internal.check.Arguments.EARLIEST;
import static dev.waybill.internal.check.Arguments.required;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a listener does about events that were published before it first asked for their type. It matters only on that
 * start; afterwards the listener goes on from where it was.
 */
public final class StartFrom {

    private final @Nullable Instant since;

    private StartFrom(@Nullable Instant since) {
        this.since = since;
    }

    /** It gets all that the log still holds. */
    public static StartFrom beginning() {
        return new StartFrom(EARLIEST);
    }

    /** It gets none of them. */
    public static StartFrom now() {
        return new StartFrom(null);
    }

    /** It gets those whose {@link Event#time} is this or later. */
    public static StartFrom time(Instant time) {
        return new StartFrom(required("time", time).isBefore(EARLIEST) ? EARLIEST : time);
    }

    @Nullable
    Instant since() {
        return since;
    }
}
