package dev.waybill.cli.endpoints;

import dev.waybill.Endpoint;
import dev.waybill.Operations;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Words;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "Lists the endpoints, without their secrets.",
        footer = {"%nExample:", "  waybill endpoints list --tenant acme"})
final class EndpointListCommand extends OperatorCommand implements TakesTenant {

    @Option(names = "--limit", paramLabel = "N", description = "How many, up to 1,000. The default is 50.")
    private int limit = 50;

    @Option(names = "--after", paramLabel = "ID", description = "Only those after this one: the next page.")
    private @Nullable String after;

    @Override
    protected boolean expectsKnownTenant() {
        return false;
    }

    @Override
    protected int run(Operations operations) {
        List<Endpoint> endpoints = operations.endpoints().list(after, limit);
        out.json(Map.of("endpoints", endpoints));
        if (endpoints.isEmpty()) {
            out.line("There are no " + (after == null ? "" : "further ") + "endpoints" + tenant.phrase() + ".");
            return ExitStatus.DONE;
        }
        Table table = new Table("ID", "SUBSCRIPTION", "?TENANT", "URL", "TYPES", ">PENDING", "STATE").endingInProse();
        endpoints.forEach(each -> table.row(
                each.id(),
                Escape.name(each.subscription()),
                each.tenant(),
                each.url(),
                String.join(",", each.types()),
                Words.number(each.pending()),
                EndpointsCommand.state(each)));
        out.table(table);
        if (endpoints.size() == limit) {
            suggest(
                    "Further ones",
                    "endpoints list --after " + endpoints.get(limit - 1).id());
        }
        return ExitStatus.DONE;
    }
}
