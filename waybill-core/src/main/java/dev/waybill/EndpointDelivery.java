package dev.waybill;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One event on its way to one {@link Endpoint}. It is kept for as long as the event is. */
public interface EndpointDelivery {

    long id();

    EventSummary event();

    State state();

    /** Null if none has ended yet. */
    @Nullable
    Attempt lastAttempt();

    /** How far it has got. */
    enum State {
        PENDING,
        DELIVERED,
        /** It was given up, or its endpoint was disabled. */
        FAILED
    }

    /** One call. */
    interface Attempt {

        /** From 1. It goes on counting when a delivery is sent again. */
        int number();

        Instant time();

        Duration duration();

        /** The HTTP status, or 0 if there was no answer. */
        int status();

        /** The start of the answer's body, or why there was no answer. A stranger wrote it, so escape it to show it. */
        String answer();
    }
}
