package dev.waybill.dashboard.internal.changes;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.SetAside;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.show.Formats;
import dev.waybill.dashboard.internal.show.Links;
import dev.waybill.dashboard.internal.views.Visit;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a change would do.
 *
 * @param count how many things it would touch; with none there is nothing to confirm
 * @param before for FAILED events, the time by which those that were counted had failed
 * @param groups the largest groups of the FAILED events that it would touch
 */
public record Preview(
        String question,
        long count,
        List<String> consequences,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant before,
        @JsonIgnore List<FailureGroup> groups,
        @JsonIgnore Form form) {
    Preview(String question, long count, List<String> consequences, Form form) {
        this(question, count, consequences, null, List.of(), form);
    }

    /** For a change, at this page, to a message that is set aside. */
    static Preview ofMessage(Visit visit, SetAside message, String page, String verb, Asks asks, List<String> effects) {
        long id = message.id();
        String which = "The inbox " + message.inbox() + " set it aside at " + Formats.time(message.receivedAt()) + ": "
                + message.reason();
        return new Preview(
                verb + " message " + id + visit.forWhom() + "?",
                1,
                Stream.concat(Stream.of(which), effects.stream()).toList(),
                new Form(verb, asks, Link.to(page).with("id", id), Links.message(id)));
    }

    /** What it takes to confirm. */
    public enum Asks {
        A_CLICK,
        A_REASON,
        THE_NAME
    }

    /** The selection is in the target's query, because browsers rewrite line breaks in hidden fields. */
    public record Form(String button, Asks asks, Link target, Link cancel) {}
}
