package dev.waybill.cli.failed;

import dev.waybill.Event;
import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.When;
import dev.waybill.cli.events.EventViews;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description =
                "Shows a FAILED event with its stack trace and payload: the one named, or the oldest that matches.",
        footer = {
            "%n" + When.FORMS,
            "%nExamples:",
            "  waybill failed show order-17",
            "  waybill failed show --group 3fa9c1d0"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class FailedShowCommand extends OperatorCommand implements TakesTenant {

    @Parameters(arity = "0..1", paramLabel = "ID", description = "The event's id.")
    private @Nullable String id;

    @Mixin
    private FailureFilter filter;

    @Override
    protected int run(Operations operations) {
        Instant now = operations.now();
        Failures selection = filter.selection(operations, tenant, now);
        List<FailedEvent> found = operations.failed(id == null ? selection.limit(1) : selection.withId(id));
        if (found.isEmpty()) {
            throw CommandFailure.failed(id == null ? "No FAILED events match." : notFailed(id));
        }
        List<Map<String, ?>> json = new ArrayList<>();
        for (FailedEvent failed : found) {
            Optional<Event<byte[]>> whole = operations.event(failed.event().position());
            json.add(Json.with(failed, "event", EventViews.json(failed.event(), whole)));
            out.line(
                    Tone.BAD.of("FAILED"),
                    " in ",
                    Tone.STRONG.of(Escape.name(failed.subscription())),
                    " at " + Words.moment(failed.failedAt(), now) + ", after "
                            + Words.count(failed.attempts(), "attempt"));
            out.block(failed.error());
            out.line();
            // A stack trace scrolls its own first line away.
            out.paragraph(Tone.QUIET.of("Error     "), Words.gist(failed.error()));
            EventViews.print(out, failed.event(), whole, now);
            String words = "--subscription " + Escape.word(failed.subscription());
            out.line();
            String owner = failed.event().tenant();
            suggest("Once it is mended", "failed retry " + words, failed.event().id(), owner);
            suggest(
                    "To give it up",
                    "failed skip " + words + " --reason WHY",
                    failed.event().id(),
                    owner);
        }
        out.json(Map.of("failed", json));
        return ExitStatus.DONE;
    }

    static String notFailed(String id) {
        return "No FAILED event that matches has the id " + Escape.name(id)
                + ". `waybill trace` says what became of it.";
    }
}
