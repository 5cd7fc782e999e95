package dev.waybill.dashboard.internal.changes;

import static dev.waybill.dashboard.internal.show.Formats.count;

import dev.waybill.EventSummary;
import dev.waybill.Failures;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Formats;
import dev.waybill.dashboard.internal.views.Selections;
import dev.waybill.dashboard.internal.views.Visit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Retrying or skipping FAILED events: one, those ticked, or all that a filter selects. */
public final class RetryOrSkip extends Change {
    public static final Change RETRY = new RetryOrSkip(false);
    public static final Change SKIP = new RetryOrSkip(true);

    private final boolean skip;

    private RetryOrSkip(boolean skip) {
        this.skip = skip;
    }

    @Override
    public Set<String> parameters() {
        return skip ? Selections.parameters("all", "reason") : Selections.parameters("all");
    }

    @Override
    public Preview preview(Visit visit) {
        Params params = visit.params();
        // Events that fail while the operator reads the question are not part of the answer.
        Instant now = visit.operations().now();
        Instant before = params.time("before").filter(now::isAfter).orElse(now);
        Failures selection = selection(visit).failedBefore(before);
        int events = visit.operations().retry(selection.dryRun());
        List<FailureGroup> groups = visit.operations().failureGroups(selection.limit(1000));
        List<String> consequences = new ArrayList<>();
        if (events == 1) {
            visit.operations().failed(selection.limit(1)).forEach(failed -> consequences.add(name(failed.event())));
        } else if (visit.tenant().isEmpty() && owners(visit, selection).stream().anyMatch(owner -> !owner.isEmpty())) {
            consequences.add("No tenant is chosen, so these may be any tenant's.");
        }
        consequences.addAll(events == 0 ? List.of("Someone else may have retried or skipped them.") : effects());
        consequences.addAll(visit.standstills(
                groups.stream().map(FailureGroup::subscription).toList()));
        String verb = skip ? "Skip" : "Retry";
        Link target = Selections.carried(params, skip ? "skip" : "retry", "before")
                .with("all", params.textOrEmpty("all"))
                .with("before", before);
        return new Preview(
                events == 0
                        ? "None of these events is FAILED now"
                        : verb + " " + count(events, "FAILED event") + visit.forWhom() + "?",
                events,
                consequences,
                before,
                groups.stream().limit(5).toList(),
                new Preview.Form(
                        verb + " " + count(events, "event"),
                        skip ? Preview.Asks.A_REASON : Preview.Asks.A_CLICK,
                        target,
                        origin(params)));
    }

    @Override
    Done make(Visit visit) {
        Params params = visit.params();
        Failures selection = selection(visit);
        int events = skip
                ? visit.operations().skip(selection, params.textOrEmpty("reason"))
                : visit.operations().retry(selection);
        String message = events == 0
                ? "Nothing was changed: those events are no longer FAILED."
                : skip
                        ? "Skipped " + count(events, "event") + visit.forWhom() + "."
                        : "Queued " + count(events, "event") + " for a retry.";
        return new Done(events, message, origin(params));
    }

    private static String name(EventSummary event) {
        return "It is " + event.type() + " " + event.id() + (event.key() == null ? "" : ", of " + event.key())
                + Formats.forTenant(Objects.requireNonNullElse(event.tenant(), "")) + ".";
    }

    private List<String> effects() {
        return skip
                ? List.of(
                        "A skipped event is never applied by its subscription. Later events of its key go on without it.",
                        "Your name and reason stay on its record.")
                : List.of(
                        "Each gets a new set of attempts. Once it succeeds, the events that wait behind it follow in order.",
                        "If an error says that the outcome is unknown, check the other side first.");
    }

    private static Failures selection(Visit visit) {
        Params params = visit.params();
        if (params.isOn("ticked") && params.all("position").isEmpty()) {
            throw Refusal.bad("No event is ticked. Go back, and tick at least one.");
        }
        if (!Selections.any(params) && !params.isOn("all")) {
            throw Refusal.bad("Select the events, or set all to true.");
        }
        Failures selection = Selections.read(params);
        if (selection.id() != null
                && visit.tenant().isEmpty()
                && owners(visit, selection).size() > 1) {
            throw Refusal.bad("Several tenants have a FAILED event with that id. Give the tenant, or the position.");
        }
        return selection;
    }

    /** The tenants of the oldest thousand, with the empty name for none. */
    private static List<String> owners(Visit visit, Failures selection) {
        return visit.operations().failed(selection.limit(1000)).stream()
                .map(each -> Objects.requireNonNullElse(each.event().tenant(), ""))
                .distinct()
                .toList();
    }

    private static Link origin(Params params) {
        List<Long> positions = params.numbers("position");
        return positions.size() == 1 ? Link.to("event").with("position", positions.get(0)) : Link.to("failed");
    }
}
