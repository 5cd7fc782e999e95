package dev.waybill.dashboard.internal.views;

import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.show.Formats;
import dev.waybill.dashboard.internal.show.Links;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that the text in the search box can mean: an id, a key, a type, a subscription, an inbox or a message's number.
 *
 * @param whyNone what to say if there is no match
 * @param goOn where to go on looking for it as a type, if only the newest part of the log was searched for that
 */
public record Find(
        String text,
        List<Match> matches,
        String whyNone,
        @Nullable Link goOn) {

    private static final int MOST_OF_A_KEY = 50;

    /** One meaning, with what there is to say about it. */
    public record Match(String what, String note, Link place) {}

    public static Find read(Visit visit) {
        String typed = visit.params().textOrEmpty("q");
        // Pasted text often has a space at its end, and a key may have one too.
        String text = typed.strip();
        if (text.isEmpty()) {
            return new Find(text, List.of(new Match("Every event", "", Link.to("events"))), "", null);
        }
        List<Match> matches = new ArrayList<>(named(visit, typed));
        if (!text.equals(typed)) {
            matches.addAll(named(visit, text));
        }
        Link ofType = Link.to("events").with("type", text);
        Optional<EventPage> page = newestOfType(visit, text);
        if (page.filter(found -> !found.events().isEmpty() || text.contains("*"))
                .isPresent()) {
            matches.add(new Match("Events of this type", "", ofType));
        }
        Status status = visit.readings().recent();
        String whyNone = EventDetail.whyMissing(status.prunedUntil())
                + (status.setAside().isEmpty()
                        ? ""
                        : " A message that is set aside is found by its id or key only if its inbox could read that.");
        return new Find(text, matches, whyNone, page.filter(EventPage::more).isPresent() ? ofType : null);
    }

    private static List<Match> named(Visit visit, String text) {
        List<Match> matches = new ArrayList<>();
        List<Trace.Journey> ofKey =
                visit.operations().traceKey(text, Long.MAX_VALUE, MOST_OF_A_KEY).events();
        if (!ofKey.isEmpty()) {
            matches.add(new Match("Events with this key", note(ofKey), Links.key(text)));
        }
        // The key's page shows those that have the text as their key too.
        Trace byId = visit.operations().trace(text);
        List<Trace.Journey> ofId = byId.events().stream()
                .filter(each -> ofKey.stream().noneMatch(shown -> shown.event().equals(each.event())))
                .toList();
        if (!ofId.isEmpty()) {
            matches.add(new Match(
                    "The event with this id",
                    note(ofId),
                    Links.event(ofId.get(0).event())));
        }
        Instant cancelled = byId.cancelledAt();
        if (cancelled != null) {
            matches.add(new Match(
                    "A scheduled event with this id",
                    "Cancelled at " + Formats.time(cancelled),
                    Link.to("event").with("id", text)));
        }
        Status status = visit.readings().recent();
        if (status.subscriptions().stream().anyMatch(each -> each.name().equals(text))) {
            matches.add(new Match("The subscription of this name", "", Links.subscription(text)));
        }
        if (status.setAside().containsKey(text)) {
            matches.add(new Match(
                    "What this inbox has set aside", "", Link.to("set-aside").with("inbox", text)));
        }
        if (text.matches("[0-9]{1,18}")) {
            visit.findSetAside(Long.parseLong(text))
                    .ifPresent(message -> matches.add(new Match(
                            "The set-aside message of this number", message.reason(), Links.message(message.id()))));
        }
        return matches;
    }

    private static Optional<EventPage> newestOfType(Visit visit, String text) {
        EventSearch search;
        try {
            search = EventSearch.all().ofType(text).limit(1);
        } catch (IllegalArgumentException noType) {
            return Optional.empty();
        }
        return Optional.of(visit.operations().events(search));
    }

    /** The newest one's type and time, and where any of them is FAILED. */
    private static String note(List<Trace.Journey> journeys) {
        String failedIn = journeys.stream()
                .flatMap(journey -> journey.fates().stream())
                .filter(fate -> fate.state() == Trace.State.FAILED)
                .map(Trace.Fate::subscription)
                .distinct()
                .collect(Collectors.joining(", "));
        return journeys.get(0).event().type() + ", "
                + Formats.time(journeys.get(0).event().time())
                + (failedIn.isEmpty() ? "" : ". FAILED in " + failedIn);
    }
}
