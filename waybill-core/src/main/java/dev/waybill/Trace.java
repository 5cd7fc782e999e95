package dev.waybill;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of some events. */
public interface Trace {

    List<Journey> events();

    /** How far back the log reaches: events sequenced up to then may be gone. Null if none are. */
    @Nullable
    Instant prunedUntil();

    /**
     * For an id that no event has: when a scheduled event with that id was last cancelled. That is remembered for the
     * claim retention. Null otherwise, and in the trace of a key.
     */
    default @Nullable Instant cancelledAt() {
        return null;
    }

    /** One event, and its fate in each subscription. */
    interface Journey {

        EventSummary event();

        /** By the subscriptions' names. */
        List<Fate> fates();

        /** Whether it is a message that an inbox has dropped as stale or set aside, and so no event. */
        default boolean stoppedAtInbox() {
            return fates().stream().anyMatch(fate -> fate.state().isInInbox());
        }
    }

    /** Where an event stands in a subscription. */
    enum State {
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
        EXPIRED,
        /** An inbox has dropped it, because a later version of its key came first. */
        STALE,
        /** An inbox keeps it for a person, or behind an earlier message of its key. */
        SET_ASIDE;

        /** Whether it never became an event here. Its only fate is then in an inbox, and says why as its error. */
        public boolean isInInbox() {
            return this == STALE || this == SET_ASIDE;
        }
    }

    /** An event in one subscription. */
    interface Fate {

        /** The inbox's name, if the state {@linkplain State#isInInbox is in one}. */
        String subscription();

        State state();

        /** When it was applied, failed, skipped or expired, or when it is due. */
        @Nullable
        Instant at();

        int attempts();

        /** The last error, unless it was applied since. */
        @Nullable
        String error();

        /** The id of the event that it waits for. */
        @Nullable
        String behind();

        /** Who skipped it. */
        @Nullable
        String actor();

        /** Why they did. */
        @Nullable
        String reason();
    }
}
