package dev.waybill.cli.failed;

import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.cli.ReasonOption;
import dev.waybill.cli.When;
import dev.waybill.cli.output.Words;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "skip",
        description = "Gives up on FAILED events, on record, and lets their keys go on.",
        footer = {
            "%n" + When.FORMS,
            "%nExamples:",
            "  waybill failed skip order-17 --reason 'Posted by hand'",
            "  waybill failed skip --group 3fa9c1d0 --reason 'Test data' --dry-run"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class SkipCommand extends SettleCommand {

    @Mixin
    private ReasonOption reason;

    @Override
    Verb verb() {
        return new Verb("skip", "Skipping", "Skipped");
    }

    @Override
    String consequences(List<FailureGroup> groups) {
        long waiting = groups.stream().mapToLong(FailureGroup::waitingBehind).sum();
        return " What is skipped is never applied."
                + (waiting == 0
                        ? ""
                        : " Up to " + Words.count(waiting, "later event") + " of the same keys will go on without it.");
    }

    @Override
    int settle(Operations operations, Failures selection) {
        return operations.skip(selection, reason.text());
    }
}
