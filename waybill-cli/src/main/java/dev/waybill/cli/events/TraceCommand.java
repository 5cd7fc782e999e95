package dev.waybill.cli.events;

import dev.waybill.EventSummary;
import dev.waybill.Operations;
import dev.waybill.Trace;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill trace}. */
@Command(
        name = "trace",
        description = "Says what became of an event, or of a key's events.",
        footer = {"%nExamples:", "  waybill trace 0198c5a2-7c1e-7b52-a1d4-6f0e3c9b8d17", "  waybill trace invoice-4711"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class TraceCommand extends OperatorCommand implements TakesTenant {

    @Parameters(paramLabel = "ID_OR_KEY", description = "It is looked up as both. Exits with 1 if it is neither.")
    private String wanted;

    @Option(names = "--limit", paramLabel = "N", description = "How many of a key's latest events. The default is 10.")
    private int limit = 10;

    @Option(names = "--before", paramLabel = "POSITION", description = "Only a key's events before this position.")
    private long before = Long.MAX_VALUE;

    @Override
    protected int run(Operations operations) {
        Trace ofKey = operations.traceKey(wanted, before, limit);
        List<Trace.Journey> journeys = new ArrayList<>(ofKey.events());
        Instant cancelled = null;
        if (before == Long.MAX_VALUE) {
            Trace ofId = operations.trace(wanted);
            cancelled = ofId.cancelledAt();
            ofId.events().stream()
                    .filter(each -> ofKey.events().stream()
                            .noneMatch(other -> other.event().equals(each.event())))
                    .forEach(journeys::add);
        }
        Collections.reverse(journeys);
        out.json(Json.with(ofKey, "events", journeys, "cancelledAt", cancelled));
        if (journeys.isEmpty() && cancelled != null) {
            throw CommandFailure.failed(cancellation(wanted, cancelled, ofKey));
        }
        if (journeys.isEmpty()) {
            throw notFound(
                    "No event has the id or key " + Escape.name(wanted) + tenant.phrase()
                            + ". `events find --type` looks for a type, and `set-aside list` has the messages that could not be read.",
                    ofKey);
        }
        if (!out.isJson()) {
            print(operations, journeys);
            Instant pruned = ofKey.prunedUntil();
            if (pruned != null && !ofKey.events().isEmpty()) {
                out.line();
                out.paragraph("", "These are the key's events that are kept. " + Words.pruned(pruned));
            }
            if (cancelled != null) {
                out.line();
                out.paragraph("", cancellation(wanted, cancelled, ofKey));
            }
            suggestNext(journeys, ofKey);
        }
        return ExitStatus.DONE;
    }

    static CommandFailure notFound(String what, Trace trace) {
        Instant pruned = trace.prunedUntil();
        return CommandFailure.failed(what
                + " An event leaves no trace if its transaction did not commit. A cancelled one is found only by its id,"
                + " and only for the claim retention. "
                + (pruned == null ? "Nothing has been pruned from this log." : Words.pruned(pruned)));
    }

    /** A cancellation frees the id, so another event may have had it and been pruned. */
    static String cancellation(String id, Instant at, Trace trace) {
        Instant pruned = trace.prunedUntil();
        return "A scheduled event with the id " + Escape.name(id) + " was cancelled at " + Words.time(at) + "."
                + (pruned == null ? "" : " " + Words.pruned(pruned));
    }

    private void print(Operations operations, List<Trace.Journey> journeys) {
        Instant now = operations.now();
        Fates fates = new Fates(operations, now);
        for (Trace.Journey journey : journeys) {
            EventSummary event = journey.event();
            if (!journey.equals(journeys.get(0))) {
                out.line();
            }
            String key = event.key() == null
                    ? "no key"
                    : "key " + EventViews.key(event) + (event.version() == 0 ? "" : " version " + event.version());
            out.line(Tone.STRONG.of(event.type()), "  ", Escape.name(event.id()));
            String place = event.position() == 0 ? "not in the log yet" : "position " + event.position();
            String owner = event.tenant() == null ? "" : "tenant " + EventViews.tenant(event) + ", ";
            out.line(Tone.QUIET.of(owner + key + ", " + Words.moment(event.time(), now) + ", "
                    + (journey.stoppedAtInbox() ? "stopped at its inbox" : place)));
            fates.print(out, journey);
        }
    }

    /** What blocks a key may be older than the events that are shown. */
    private void suggestNext(List<Trace.Journey> journeys, Trace ofKey) {
        record Id(@Nullable String tenant, String id) {}
        Set<Id> shown = journeys.stream()
                .map(each -> new Id(each.event().tenant(), each.event().id()))
                .collect(Collectors.toSet());
        record Next(
                String purpose,
                String words,
                @Nullable String operand,
                @Nullable String owner) {}
        Set<Next> next = new LinkedHashSet<>();
        for (Trace.Journey journey : journeys) {
            String owner = journey.event().tenant();
            for (Trace.Fate fate : journey.fates()) {
                String behind = fate.behind();
                if (fate.state() == Trace.State.FAILED) {
                    next.add(
                            new Next("The error", "failed show", journey.event().id(), owner));
                } else if (fate.state() == Trace.State.SET_ASIDE) {
                    next.add(new Next(
                            "What is set aside",
                            "set-aside list --inbox " + Escape.word(fate.subscription()),
                            null,
                            null));
                } else if (behind != null && !shown.contains(new Id(owner, behind))) {
                    next.add(new Next("What blocks it", "trace", behind, owner));
                }
            }
        }
        List<Trace.Journey> logged = ofKey.events().stream()
                .filter(each -> each.event().position() > 0)
                .toList();
        if (logged.size() == limit) {
            next.add(new Next(
                    "Earlier events",
                    "trace --before " + logged.get(limit - 1).event().position(),
                    wanted,
                    null));
        }
        if (!next.isEmpty()) {
            out.line();
        }
        for (Next each : next) {
            if (each.operand() == null) {
                suggest(each.purpose(), each.words());
            } else {
                suggest(each.purpose(), each.words(), each.operand(), each.owner());
            }
        }
    }
}
