package dev.waybill.cli.failed;

import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.cli.When;
import dev.waybill.cli.output.Words;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "retry",
        description = "Gives FAILED events a new set of attempts. Those that wait behind them follow.",
        footer = {
            "%n" + When.FORMS,
            "%nExamples:",
            "  waybill failed retry order-17",
            "  waybill failed retry --group 3fa9c1d0 --limit 1",
            "  waybill failed retry --subscription ledger --all --yes"
        })
final class RetryCommand extends SettleCommand {

    @Override
    Verb verb() {
        return new Verb("retry", "Retrying", "Retried");
    }

    @Override
    String consequences(List<FailureGroup> groups) {
        long unknown = groups.stream()
                .filter(group -> group.error().contains("The outcome is unknown"))
                .mapToLong(FailureGroup::count)
                .sum();
        return unknown == 0
                ? ""
                : " For " + Words.number(unknown)
                        + " of them the outcome is unknown: the other side may have acted already, and would act again.";
    }

    @Override
    int settle(Operations operations, Failures selection) {
        return operations.retry(selection);
    }
}
