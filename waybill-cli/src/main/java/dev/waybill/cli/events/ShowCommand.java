package dev.waybill.cli.events;

import dev.waybill.Event;
import dev.waybill.Operations;
import dev.waybill.Trace;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.TenantOption;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Payloads;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Shows one event, with its headers, its payload and what became of it.",
        footer = {
            "%nExamples:",
            "  waybill events show --position 1042",
            "  waybill events show order-17 --payload | jq ."
        })
final class ShowCommand extends OperatorCommand implements TakesTenant {

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The event's id.")
    private @Nullable String id;

    @Option(names = "--position", paramLabel = "N", description = "Its position in the log, in place of the id.")
    private @Nullable Long position;

    @Option(names = "--payload", description = "Print only the payload. Into a file or a pipe it goes byte for byte.")
    private boolean payloadOnly;

    @Override
    protected void checkUsage() {
        if ((id == null) == (position == null)) {
            throw CommandFailure.usage("Give an event's id or --position, and not both.");
        }
        if (payloadOnly && out.isJson()) {
            throw CommandFailure.usage("Give --payload or --json, not both.");
        }
    }

    @Override
    protected int run(Operations operations) {
        Trace.Journey journey = find(operations);
        Optional<Event<byte[]>> whole = operations.event(journey.event().position());
        if (payloadOnly) {
            Payloads.write(
                    out,
                    whole.orElseThrow(() -> CommandFailure.failed(
                                    "The event is not in the log yet, so its payload cannot be read."))
                            .payload());
        } else if (out.isJson()) {
            out.json(EventViews.json(journey, whole));
        } else {
            Instant now = operations.now();
            EventViews.print(out, journey.event(), whole, now);
            out.line();
            new Fates(operations, now).print(out, journey);
        }
        return ExitStatus.DONE;
    }

    private Trace.Journey find(Operations operations) {
        String wanted = position == null
                ? Objects.requireNonNull(id)
                : operations
                        .event(position)
                        .map(Event::id)
                        .orElseThrow(() -> CommandFailure.failed("The log has no event at position " + position + "."));
        Trace trace = operations.trace(wanted);
        List<Trace.Journey> found = trace.events().stream()
                .filter(each -> !each.stoppedAtInbox())
                .filter(each -> position == null || position == each.event().position())
                .toList();
        if (found.isEmpty() && position == null && !trace.events().isEmpty()) {
            throw CommandFailure.failed("A message with that id stopped at its inbox. `waybill trace` says why.");
        }
        Instant cancelled = trace.cancelledAt();
        if (cancelled != null) {
            throw CommandFailure.failed(TraceCommand.cancellation(wanted, cancelled, trace));
        }
        if (found.isEmpty()) {
            throw TraceCommand.notFound("No event has the id " + Escape.name(wanted) + ".", trace);
        }
        if (found.size() > 1) {
            throw CommandFailure.usage(found.size() + " events have that id. Choose one: "
                    + found.stream()
                            .limit(5)
                            .map(each -> "--position " + each.event().position() + " from "
                                    + each.event().source()
                                    + TenantOption.phrase(each.event().tenant()))
                            .collect(Collectors.joining(", "))
                    + ".");
        }
        return found.get(0);
    }
}
