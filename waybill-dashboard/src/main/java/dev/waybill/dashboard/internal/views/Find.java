package dev.waybill.dashboard.internal.views;

import dev.waybill.Trace;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.show.Links;
import java.util.Optional;

/** The search box, which takes an id, a key, a subscription's name or a type. */
public final class Find {
    private Find() {}

    public static Link placeFor(Visit visit) {
        String typed = visit.params().textOrEmpty("q");
        // Pasted text often has a space at its end, and a key may have one too.
        String text = typed.strip();
        if (text.isEmpty()) {
            return Link.to("events");
        }
        return exactly(visit, typed)
                .or(() -> text.equals(typed) ? Optional.empty() : exactly(visit, text))
                .or(() ->
                        Optional.of(Link.to("events").with("type", text)).filter(link -> text.matches("\\S*[.*]\\S*")))
                .orElseThrow(() -> EventDetail.missing(
                        "No event has the id or the key " + text + visit.forWhom() + ".",
                        visit.operations().trace(text)));
    }

    private static Optional<Link> exactly(Visit visit, String text) {
        Trace byId = visit.operations().trace(text);
        if (!byId.events().isEmpty()) {
            return Optional.of(Links.event(byId.events().get(0).event()));
        }
        if (!visit.operations().traceKey(text, Long.MAX_VALUE, 1).events().isEmpty()) {
            return Optional.of(Links.key(text));
        }
        return visit.readings().recent().subscriptions().stream()
                .filter(each -> each.name().equals(text))
                .findFirst()
                .map(each -> Links.subscription(text));
    }
}
