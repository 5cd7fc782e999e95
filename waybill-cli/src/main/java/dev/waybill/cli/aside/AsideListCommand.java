package dev.waybill.cli.aside;

import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Words;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "Lists the messages that are set aside, oldest first.",
        footer = {"%nExample:", "  waybill set-aside list --inbox orders"})
final class AsideListCommand extends OperatorCommand implements TakesTenant {

    @Option(names = "--inbox", paramLabel = "NAME", description = "Only this inbox's.")
    private @Nullable String inbox;

    @Option(names = "--limit", paramLabel = "N", description = "How many. The default is 50.")
    private int limit = 50;

    @Override
    protected int run(Operations operations) {
        List<SetAside> found = Messages.list(operations, inbox, limit);
        out.json(Map.of("messages", found));
        if (found.isEmpty()) {
            out.line(
                    inbox == null ? "No messages are set aside" + tenant.phrase() + "." : Messages.noneInInbox(tenant));
            return ExitStatus.DONE;
        }
        Table table =
                new Table(">ID", "RECEIVED", "INBOX", "?TENANT", "KEY", "QUEUE", ">SIZE", "REASON").endingInProse();
        found.forEach(each -> table.row(
                String.valueOf(each.id()),
                Words.time(each.receivedAt()),
                Escape.name(each.inbox()),
                each.tenant(),
                each.key() == null ? "" : Escape.name(each.key()),
                Messages.queue(each),
                Words.bytes(each.bodyBytes()),
                each.reason()));
        out.table(table);
        if (found.size() == limit) {
            out.line(Tone.QUIET.of("There may be more. Raise --limit."));
        }
        out.line();
        suggest("Look at one", "set-aside show " + found.get(0).id());
        return ExitStatus.DONE;
    }
}
