package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.Status;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.When;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.SubscriptionViews;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code waybill replay}. */
@Command(
        name = "replay",
        description = "Has a subscription read the log again.",
        footer = {
            "%nA listener then gets only what it never had, unless you give --rebuild. A relay sends everything again. "
                    + When.FORMS,
            "%nExamples:",
            "  waybill replay --subscription to-kafka --from 2h --dry-run",
            "  waybill replay --subscription search-index --from-position 1 --rebuild"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class ReplayCommand extends RiskyCommand implements TakesTenant {

    @Option(
            names = {"-s", "--subscription"},
            required = true,
            paramLabel = "NAME",
            description = "The subscription.")
    private String name;

    @Option(names = "--from", paramLabel = "TIME", description = "From the events that reached the log then.")
    private @Nullable When from;

    @Option(names = "--from-position", paramLabel = "N", description = "From this position. The log's first is 1.")
    private @Nullable Long position;

    @Option(
            names = "--rebuild",
            description = "Forget what was applied, failed or skipped, so that every effect happens again.")
    private boolean rebuild;

    @Override
    protected void checkUsage() {
        if ((from == null) == (position == null)) {
            throw CommandFailure.usage("Say where to begin, with either --from or --from-position.");
        }
    }

    @Override
    protected int change(Operations operations) {
        Status status = operations.status();
        SubscriptionViews.find(status, name);
        Replay plain = from == null
                ? Replay.from(name, Objects.requireNonNull(position))
                : Replay.from(name, from.at(status.now()));
        Replay replay = rebuild ? plain.rebuild() : plain;
        Operations.ReplayPreview preview = out.during("Counting the events", () -> operations.preview(replay));
        if (preview.mustPauseFirst()) {
            throw CommandFailure.failed(
                    name + " may have calls under way. Pause it before a rebuild, and let them end.");
        }
        String standstill = SubscriptionViews.standstills(status, List.of(name));
        String plan = "This will " + (rebuild ? "rebuild " : "replay ") + Escape.name(name) + ". "
                + String.join(" ", preview.consequences()) + standstill;
        if (!agreed(plan, Json.with(preview))) {
            return ExitStatus.DONE;
        }
        long positions = out.during("Moving " + name + " back", () -> operations.replay(replay));
        done(
                Json.with(preview, "positions", positions),
                preview.events() == 0
                        ? "The replay brings " + Escape.name(name) + " no event to run" + tenant.phrase() + "."
                        : Escape.name(name) + " will run " + Words.count(preview.events(), "event") + tenant.phrase()
                                + "." + standstill);
        suggest("See how it goes", "status --watch");
        return ExitStatus.DONE;
    }
}
