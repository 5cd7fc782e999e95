package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.SubscriptionViews;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "narrow",
        description = "Removes a type pattern from a subscription. Take it out of the code first.",
        footer = {"%nExample:", "  waybill subscriptions narrow ledger 'quote.*'"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class NarrowCommand extends RiskyCommand {

    @Parameters(index = "0", paramLabel = "NAME", description = "The subscription.")
    private String name;

    @Parameters(
            index = "1",
            paramLabel = "PATTERN",
            description = "One of its patterns, as `subscriptions list` shows it.")
    private String pattern;

    @Override
    protected int change(Operations operations) {
        Status.Subscription found = SubscriptionViews.find(operations.status(), name);
        if (!found.types().contains(pattern) || found.types().size() == 1) {
            throw CommandFailure.usage(name + " wants " + String.join(" and ", found.types())
                    + ". Name one of its patterns, and leave at least one.");
        }
        String plan = "This will stop " + name + " from wanting " + pattern + ". Of its backlog of "
                + SubscriptionViews.backlog(found) + " and its " + Words.number(found.failed())
                + " FAILED, what no other pattern wants is never applied.";
        if (!agreed(plan, Map.of("removed", pattern))) {
            return ExitStatus.DONE;
        }
        int skipped = out.during("Narrowing", () -> operations.narrow(name, pattern));
        return done(
                Map.of("removed", pattern, "skipped", skipped),
                name + " no longer wants " + pattern + ". Skipped " + Words.count(skipped, "pending event") + ".");
    }
}
