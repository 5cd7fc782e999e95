package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.Status;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.When;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.SubscriptionViews;
import java.util.Map;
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
        Status.Subscription found = SubscriptionViews.find(status, name);
        if (rebuild && found.kind() == Status.Kind.EXTERNAL && !found.paused()) {
            throw CommandFailure.failed(name + " may have calls under way. Pause it before a rebuild.");
        }
        Replay plain = from == null
                ? Replay.from(name, Objects.requireNonNull(position))
                : Replay.from(name, from.at(status.now()));
        Replay replay = rebuild ? plain.rebuild() : plain;
        long expected = operations.replay(replay.dryRun());
        String plan = "This will have " + Escape.name(name) + " read "
                + (tenant.name() == null ? "" : "the tenant's events among ") + distance(expected)
                + " of the log again, from "
                + (from == null ? "position " + position : Words.time(from.at(status.now()))) + ". "
                + consequence(found);
        if (!agreed(plan, Map.of("positions", expected))) {
            return ExitStatus.DONE;
        }
        long positions = out.during("Moving " + name + " back", () -> operations.replay(replay));
        done(
                Map.of("positions", positions),
                Escape.name(name) + " is " + distance(positions) + " further back" + tenant.phrase() + "."
                        + (found.paused() ? " It reads them once you resume it." : ""));
        suggest("See how it goes", "status --watch");
        return ExitStatus.DONE;
    }

    /** The log's positions hold every tenant's events, and counting one tenant's would read them all. */
    private String distance(long positions) {
        return Words.count(positions, tenant.name() == null ? "event" : "position");
    }

    private String consequence(Status.Subscription found) {
        if (rebuild) {
            return "For each that it wants, THE EFFECT HAPPENS AGAIN, also if it was skipped.";
        }
        return found.kind() == Status.Kind.RELAY
                ? "As a relay, it SENDS AGAIN each that it wants, unless it was skipped."
                : "It gets only those that it wants and never had, so no effect is repeated.";
    }
}
