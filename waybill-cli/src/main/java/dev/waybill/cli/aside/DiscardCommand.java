package dev.waybill.cli.aside;

import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.ReasonOption;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Progress;
import dev.waybill.cli.output.Words;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "discard",
        description = "Deletes messages that are set aside, on record, and lets their keys go on.",
        footer = {
            "%nExamples:",
            "  waybill set-aside discard 7 8 --reason 'Sent again as order-19'",
            "  waybill set-aside discard --inbox orders --reason 'Load test' --dry-run"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class DiscardCommand extends RiskyCommand implements TakesTenant {

    @Mixin
    private Messages messages;

    @Mixin
    private ReasonOption reason;

    @Override
    protected void checkUsage() {
        messages.checkUsage();
    }

    @Override
    protected int change(Operations operations) {
        String why = reason.text();
        List<SetAside> chosen = messages.chosen(operations);
        if (chosen.isEmpty()) {
            return done(Map.of("discarded", 0), Messages.noneInInbox(tenant));
        }
        if (!agreed(
                "This will delete " + Messages.describe(chosen) + " for good.", Map.of("discarded", chosen.size()))) {
            return ExitStatus.DONE;
        }
        int discarded = 0;
        try (Progress progress = out.progress("Discarding")) {
            for (SetAside each : chosen) {
                discarded += operations.discard(each.id(), why) ? 1 : 0;
                progress.update("Discarding: " + Words.number(discarded) + " of " + Words.number(chosen.size()));
            }
        }
        return done(Map.of("discarded", discarded), "Discarded " + Words.count(discarded, "message") + ".");
    }
}
