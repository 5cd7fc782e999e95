package dev.waybill.dashboard.internal.views;

import dev.waybill.Event;
import dev.waybill.EventSummary;
import dev.waybill.Trace;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Formats;
import dev.waybill.dashboard.internal.show.Payload;
import dev.waybill.internal.fields.Credentials;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An event and its journey through each subscription.
 *
 * @param content null until the event is in the log
 * @param sameId the other events that have its id
 */
public record EventDetail(
        EventSummary event,
        List<Trace.Fate> fates,
        @Nullable Content content,
        List<EventSummary> sameId) {
    public record Content(String contentType, boolean incoming, Map<String, String> headers, Payload payload) {}

    public static EventDetail read(Visit visit) {
        Optional<Long> position = visit.params().number("position");
        Optional<Event<byte[]>> named = position.map(visit::event);
        String id = named.map(Event::id).orElseGet(() -> visit.params().required("id"));
        Trace trace = visit.operations().trace(id);
        Trace.Journey journey = trace.events().stream()
                .filter(each -> position.isEmpty() || each.event().position() == position.get())
                .findFirst()
                .orElseThrow(() -> missing(id + visit.forWhom(), trace));
        long place = journey.event().position();
        Content content = named.or(
                        () -> place == 0 ? Optional.empty() : visit.operations().event(place))
                .map(event -> new Content(
                        event.contentType(),
                        event.incoming(),
                        Credentials.hidden(event.headers()),
                        Payload.of(event.payload())))
                .orElse(null);
        List<EventSummary> others = trace.events().stream()
                .filter(each -> !each.equals(journey))
                .map(Trace.Journey::event)
                .limit(50)
                .toList();
        return new EventDetail(journey.event(), journey.fates(), content, others);
    }

    private static Refusal missing(String id, Trace trace) {
        Instant pruned = trace.prunedUntil();
        Instant cancelled = trace.cancelledAt();
        if (cancelled == null) {
            return Refusal.missing("Nothing was found", "No event has the id " + id + ". " + whyMissing(pruned));
        }
        // A cancellation frees the id, so another event may have had it and been pruned.
        return Refusal.missing(
                "It was cancelled",
                "A scheduled event with the id " + id + " was cancelled at " + Formats.time(cancelled) + "."
                        + (pruned == null ? "" : " " + Formats.pruned(pruned)));
    }

    static String whyMissing(@Nullable Instant prunedUntil) {
        return "An event leaves no trace if its transaction did not commit. A cancelled one is found only by its id, and"
                + " only for the claim retention. "
                + (prunedUntil == null ? "Nothing has been pruned." : Formats.pruned(prunedUntil));
    }
}
