package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.cli.ChangeCommand;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.output.Escape;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "rename",
        description = "Renames a subscription. Nodes that use the old name keep working.",
        footer = {"%nExample:", "  waybill subscriptions rename ledger general-ledger"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RenameCommand extends ChangeCommand {

    @Parameters(index = "0", paramLabel = "NAME", description = "The subscription.")
    private String name;

    @Parameters(index = "1", paramLabel = "NEW_NAME", description = "A name that no other subscription has had.")
    private String newName;

    @Override
    protected int change(Operations operations) {
        boolean unchanged = name.equals(newName)
                && operations.status().subscriptions().stream()
                        .anyMatch(each -> each.name().equals(newName));
        operations.rename(name, newName);
        out.answer(
                Map.of("from", name, "to", newName),
                unchanged
                        ? "Nothing changed: that is its name already."
                        : "Renamed " + Escape.name(name) + " to " + Escape.name(newName) + ".");
        return ExitStatus.DONE;
    }
}
