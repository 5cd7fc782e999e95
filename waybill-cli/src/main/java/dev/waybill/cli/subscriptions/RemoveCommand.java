package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Progress;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.SubscriptionViews;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        description = "Removes a paused or unattended subscription, with its backlog and its FAILED events.",
        footer = {"%nExample:", "  waybill subscriptions remove old-reports --dry-run"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RemoveCommand extends RiskyCommand {

    @Parameters(paramLabel = "NAME", description = "The subscription.")
    private String name;

    @Override
    protected int change(Operations operations) {
        Status.Subscription found = SubscriptionViews.find(operations.status(), name);
        if (!found.paused() && !found.unattended()) {
            throw CommandFailure.failed(name + " is in use, or is new. If it is to go all the same, pause it first.");
        }
        Map<String, ?> result = Map.of("removed", name, "backlog", found.backlog(), "failed", found.failed());
        String owed = "its backlog of " + SubscriptionViews.backlog(found) + " and its "
                + Words.count(found.failed(), "FAILED event");
        if (!agreed("This will remove " + Escape.name(name) + " for good, with " + owed + ".", result)) {
            return ExitStatus.DONE;
        }
        try (Progress shown = out.progress("Removing " + name)) {
            operations.remove(name);
        }
        return done(result, "Removed " + Escape.name(name) + ", with " + owed + ".");
    }
}
