package dev.waybill;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an {@link EventSearch} found in a bounded stretch of the log. It can be short or empty and not be the last. */
public interface EventPage {

    List<EventSummary> events();

    /** Whether the search stopped before the end of what it covers. */
    boolean more();

    /** What to give {@link EventSearch#after} to go on. Oldest first, that also finds the events that come later. */
    long next();

    /** If there is more: when the last event that was looked at reached the log. */
    @Nullable
    Instant reached();

    /** If events of the search's period may have been pruned: the time up to which they were. Otherwise null. */
    default @Nullable Instant prunedUntil() {
        return null;
    }
}
