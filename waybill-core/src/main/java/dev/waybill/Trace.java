package dev.waybill;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of some events.
 *
 * @param prunedUntil how far back the log reaches: events sequenced up to then may be gone; null if none are
 */
public record Trace(List<Journey> events, @Nullable Instant prunedUntil) {

    /** One event, and its fate in each subscription. */
    public record Journey(EventSummary event, List<Fate> fates) {}

    /** Where an event stands in a subscription. */
    public enum State {
        NOT_WANTED,
        /** It is published for a later time. */
        SCHEDULED,
        /** Nothing is in its way but the events ahead of it, or a pause. */
        QUEUED,
        /** An earlier event of its key is not done. */
        WAITING,
        RUNNING,
        RETRYING,
        FAILED,
        /** For a relay: the broker has confirmed it. When is not recorded. */
        APPLIED,
        SKIPPED,
        EXPIRED
    }

    /**
     * An event in one subscription.
     *
     * @param at when it was applied, failed, skipped or expired, or when it is due
     * @param error the last error, unless it was applied since
     * @param behind the id of the event that it waits for
     * @param actor who skipped it
     * @param reason why they did
     */
    public record Fate(
            String subscription,
            State state,
            @Nullable Instant at,
            int attempts,
            @Nullable String error,
            @Nullable String behind,
            @Nullable String actor,
            @Nullable String reason) {}
}
