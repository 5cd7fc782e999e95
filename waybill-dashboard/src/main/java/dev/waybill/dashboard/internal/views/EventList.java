package dev.waybill.dashboard.internal.views;

import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.dashboard.internal.http.Params;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A search of the log, newest first. It reads a bounded stretch, so a page can be short or empty and not be the last.
 *
 * @param reached how far it looked
 * @param prunedUntil null unless events of its period may have been pruned
 */
public record EventList(
        List<EventSummary> events,
        long next,
        @Nullable Instant reached,
        @Nullable Instant prunedUntil) {

    /** Under a form that has a mistake. */
    public static final EventList NONE = new EventList(List.of(), 0, null, null);
    /** For a rare type, stretch after stretch is read for so long, to save the operator as many empty pages. */
    private static final Duration PATIENCE = Duration.ofMillis(250);

    public static EventList read(Visit visit) {
        Params params = visit.params();
        EventSearch search = EventSearch.all().limit(params.limit());
        search = params.text("id").map(search::withId).orElse(search);
        search = params.text("key").map(search::withKey).orElse(search);
        search = params.text("type").map(String::strip).map(search::ofType).orElse(search);
        search = params.time("since").map(search::since).orElse(search);
        search = params.time("before").map(search::before).orElse(search);
        search = params.number("after").map(search::after).orElse(search);
        long began = System.nanoTime();
        EventPage page = visit.operations().events(search);
        List<EventSummary> events = new ArrayList<>(page.events());
        while (page.more() && events.size() < params.limit() && System.nanoTime() - began < PATIENCE.toNanos()) {
            page = visit.operations().events(search.after(page.next()).limit(params.limit() - events.size()));
            events.addAll(page.events());
        }
        return new EventList(events, page.more() ? page.next() : 0, page.reached(), page.prunedUntil());
    }
}
