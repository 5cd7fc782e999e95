package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.SubscriptionViews;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
        name = "list",
        description = "Lists the subscriptions, and the types that each wants.",
        footer = {"%nExample:", "  waybill subscriptions list --json | jq -r '.subscriptions[].name'"})
final class SubscriptionsListCommand extends OperatorCommand {

    @Override
    protected int run(Operations operations) {
        Status status = operations.status();
        out.json(Map.of("subscriptions", status.subscriptions()));
        if (status.subscriptions().isEmpty()) {
            out.line("There are no subscriptions yet.");
            return ExitStatus.DONE;
        }
        Table table = new Table("NAME", "KIND", "STATE", ">LANES", "PROGRESS", "TYPES");
        for (Status.Subscription each : status.subscriptions()) {
            table.row(
                    Escape.name(each.name()),
                    Words.of(each.kind()),
                    SubscriptionViews.state(each),
                    each.lanes(),
                    Words.relative(each.lastProgress(), status.now()),
                    String.join(" ", each.types()));
        }
        out.table(table);
        return ExitStatus.DONE;
    }
}
