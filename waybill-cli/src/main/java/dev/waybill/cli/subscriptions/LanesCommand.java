package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.cli.ChangeCommand;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "lanes",
        description =
                "Splits a listener's or a relay's lanes, so that more keys can run side by side. Lanes are never merged again.",
        footer = {"%nExample:", "  waybill subscriptions lanes ledger 16"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class LanesCommand extends ChangeCommand {

    @Parameters(index = "0", paramLabel = "NAME", description = "The subscription.")
    private String name;

    @Parameters(index = "1", paramLabel = "TOTAL", description = "How many it is to have, up to 64.")
    private int total;

    @Override
    protected int change(Operations operations) {
        boolean hadThem = operations.status().subscriptions().stream()
                .anyMatch(each -> each.name().equals(name) && each.lanes() == total);
        operations.addLanes(name, total);
        out.answer(
                Map.of("lanes", total),
                Escape.name(name) + " has " + Words.count(total, "lane")
                        + (hadThem ? " already, so none was added." : "."));
        return ExitStatus.DONE;
    }
}
