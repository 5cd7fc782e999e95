package dev.waybill.cli.status;

import dev.waybill.Operations;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Words;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code waybill actions}. */
@Command(
        name = "actions",
        description = "Lists who retried, skipped, paused or replayed what.",
        footer = {"%nExamples:", "  waybill actions", "  waybill actions --limit 1000 --json"})
public final class ActionsCommand extends OperatorCommand {

    @Option(names = "--limit", paramLabel = "N", description = "How many, up to 1,000. The default is 20.")
    private int limit = 20;

    @Option(names = "--before", paramLabel = "ID", description = "Only those before this one: the next page.")
    private long before = Long.MAX_VALUE;

    @Override
    protected int run(Operations operations) {
        List<Operations.Action> actions = operations.actions(before, limit);
        out.json(Map.of("actions", actions));
        if (actions.isEmpty()) {
            out.line("Nothing is on record.");
            return ExitStatus.DONE;
        }
        Table table = new Table(">ID", "TIME", "WHO", "DID", "TO", "DETAIL").endingInProse();
        for (Operations.Action each : actions) {
            table.row(
                    String.valueOf(each.id()),
                    Words.time(each.at()),
                    each.actor(),
                    each.action(),
                    each.subscription().isEmpty() ? null : Escape.name(each.subscription()),
                    each.detail() + (each.reason().isEmpty() ? "" : ": " + each.reason()));
        }
        out.table(table);
        if (actions.size() == limit) {
            suggest("Earlier ones", "actions --before " + actions.get(limit - 1).id());
        }
        return ExitStatus.DONE;
    }
}
