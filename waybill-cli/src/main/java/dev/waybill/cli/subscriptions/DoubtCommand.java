package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.cli.ChangeCommand;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.output.Escape;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "doubt",
        description = "After a restore: says that an external listener may have sent what it is owed already.",
        footer = {"%nExample:", "  waybill subscriptions doubt payouts"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class DoubtCommand extends ChangeCommand {

    @Parameters(paramLabel = "NAME", description = "An external listener or a webhook.")
    private String name;

    @Override
    protected int change(Operations operations) {
        operations.doubt(name);
        out.answer(
                Map.of("doubted", name),
                Escape.name(name) + " will treat each event that it is owed now as one whose outcome is unknown.");
        return ExitStatus.DONE;
    }
}
